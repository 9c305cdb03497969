"""Bringing notes in, and taking them out again."""

import json
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest
from live.notes import fill, keys

from overwinter import AgentMemory, OverwinterError
from overwinter.live import limits, sources

MEMORY = """\
# Memory

## Build
- Use pnpm,
  never npm.
  - Not yarn either.
* [Ports](ports.md) are listed

To release:
1. Tag it.
2. Push.

Run this
first.

```sh
# not a heading

make all
```
<!-- a comment -->
---
People
------
Ann likes tea.
Bob likes coffee.

### Nobody is in on Fridays
"""
NOTES = [
    "Build: Use pnpm,\nnever npm.\n- Not yarn either.",
    "Build: [Ports](ports.md) are listed",
    "Build / To release: 1. Tag it.\n2. Push.",
    "Build: Run this\nfirst.\n\n```sh\n# not a heading\n\nmake all\n```",
    "People: Ann likes tea.",
    "People: Bob likes coffee.",
    "People: Nobody is in on Fridays",
]


@pytest.fixture
def imported(here):
    def run(source, *flags, into="agent.db"):
        return here.cli("memory", into, "--import", source, "--embedder", "lexical", *flags)

    return run


def lines(*rows):
    Path("notes.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return "notes.jsonl"


def everything(memory):
    accounts = map(memory.why, sorted(keys(memory.notes() + memory.archived())))
    return [(each, each.note.written, [n.written for n in each.earlier]) for each in accounts]


def test_many_notes_are_as_if_written_one_by_one_but_embedded_together(opened):
    batches = []

    def embed(texts):
        batches.append(len(texts))
        return [[1 + text.count(letter) for letter in "aeiou0123"] for text in texts]

    notes = [{"text": f"fix {n % 7}", "cue": f"task {n}", "answer": f"a{n % 5}"} for n in range(20)]
    many, single = (opened(30, policy=None, embedder=embed, namespace=n) for n in "ab")
    written = many.remember_many(notes)
    assert batches == [27]
    assert [single.remember(**note) for note in notes] == written
    assert (many.notes(), many.archived()) == (single.notes(), single.archived())


def test_many_notes_are_all_written_or_none(opened, monkeypatch):
    memory = opened(9)
    with pytest.raises(OverwinterError, match=r"notes\[1\]: unknown field 'txet'"):
        memory.remember_many(["fine", {"txet": "misspelt"}])
    with pytest.raises(OverwinterError, match="cannot fit"):
        memory.remember_many(["fine", {"text": "word " * 20, "pinned": True}])
    monkeypatch.setattr(limits, "MOST_NOTES", 5)
    with pytest.raises(OverwinterError, match="at most 5 notes"):
        memory.remember_many(iter(lambda: "endless", None))
    assert memory.notes() == memory.archived() == []
    assert memory.why(*memory.remember_many(["word " * 20])).state == "archived"


@pytest.mark.parametrize("ends", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_markdown_gives_a_note_for_each_item_with_its_headings(tmp_path, ends, encoding):
    (path := tmp_path / "MEMORY.md").write_text(MEMORY, encoding, newline=ends)
    assert [each.note["text"] for each in sources.read(path)] == NOTES


@pytest.mark.parametrize(
    ("text", "notes"),
    [
        ("- See [ci].\n\n[ci]: ci.example", ["See [ci].", "[ci]: ci.example"]),
        ("## No Fridays\n\n---\n<!-- c -->\n## Tea\n- Green", ["No Fridays", "Tea: Green"]),
        ("Ann likes tea.\nBob does not.\n---\n", ["Ann likes tea.\nBob does not."]),
    ],
)
def test_markdown_loses_no_link_and_no_heading(tmp_path, text, notes):
    (path := tmp_path / "MEMORY.md").write_text(text)
    assert [each.note["text"] for each in sources.read(path)] == notes


def test_in_a_folder_a_described_file_is_one_note_and_a_title_counts(tmp_path):
    (tmp_path / ".git").mkdir()
    (tmp_path / ".git" / "hidden.md").write_text("- no")
    (tmp_path / "a.md").write_text('---\ntype: user\ndescription: "How: to"\n---\n# T\n- x\n- y\n')
    (tmp_path / "b.md").write_text("---\ntags:\n  - work\n---\n# Billing\n- Net 30.")
    assert [(n["text"], n.get("cue"), n["metadata"]) for n, *_ in sources.read(tmp_path)] == [
        ("# T\n- x\n- y", "How: to", {"type": "user"}),
        ("Billing: Net 30.", None, {"tags": "work"}),
    ]


def test_an_import_can_be_repeated_even_from_its_own_brief_or_export(imported, here):
    (source := Path("MEMORY.md")).write_text(MEMORY)
    assert "read 7 notes, of which 7 are new" in imported(source, "--budget", "70")[1]
    with AgentMemory("agent.db", 70, embedder="lexical") as memory:
        memory.remember("Ann likes cocoa now.", key="note-5")
        before = everything(memory)
        Path("brief.md").write_text(memory.brief())
        here.cli("memory", "agent.db", "--export", "all.md")
        here.cli("memory", "agent.db", "--export", "all.jsonl")
        for again in source, "brief.md", "all.md", "all.jsonl":
            assert "of which 0 are new" in imported(again)[1], again
        assert everything(memory) == before
        assert memory.archived()
    assert source.read_text() == MEMORY


def test_an_export_of_all_namespaces_comes_back_whole(on_file, here, address):
    options = {"ann": {"budget": 20}, "bob": {"budget": None, "policy": None, "top_k": 5}}
    there = {name: on_file(namespace=name, **own) for name, own in options.items()}
    for memory in there.values():
        memory.remember("Be kind \ud83d.", pinned=True, thread="t", metadata={"n": [1, None]})
        for text in "Oslo", "Bergen", "Oslo":
            memory.remember(text, key="home", cue="where?", answer="town", kind="episode")
        memory.report(memory.recall("where?"), helped=["home"])
        fill(memory, 6)
    assert "Wrote 16 notes" in here.cli("memory", "agent.db", "--export", "all.jsonl")[1]
    copy = address if "://" in address else "copy.db"
    assert here.cli("memory", copy, "--import", "all.jsonl")[0] == 0
    assert here.cli("memory", copy) == here.cli("memory", "agent.db")
    for name, own in options.items():
        given = {"policy": "lru", "embedder": "lexical", "namespace": name} | own
        with AgentMemory(copy, **given) as back:
            assert everything(back) == everything(there[name])


def test_the_made_up_keys_of_another_memory_replace_nothing(on_file, imported, here):
    AgentMemory("other.db", 99, embedder="lexical").remember("Theirs.")
    here.cli("memory", "other.db", "--export", "theirs.jsonl")
    (memory := on_file()).remember("Ours.")
    assert ["1 are new" in imported("theirs.jsonl")[1] for _ in range(2)] == [True, False]
    assert [note.text for note in memory.notes()] == ["Ours.", "Theirs."]


def test_a_key_that_is_changed_on_import_takes_no_other_notes(on_file, imported):
    (memory := on_file()).remember("Ours.")
    imported(lines({"text": "One.", "key": "note-1"}, {"text": "Two.", "key": "note-1+"}))
    imported(lines({"text": "Three."}, {"text": "Four.", "key": "note-4"}))
    assert [note.text for note in memory.notes()] == ["Ours.", "One.", "Two.", "Three.", "Four."]


def test_json_lines_keep_their_dates_and_their_other_fields(imported):
    late = {"text": "Later.", "id": 7, "time": "2021-01-01T01:00:00+01:00", "site": "north"}
    assert imported(lines(late, {"text": "Earlier.", "written": "2020-01-01T00:00:00Z"}))[0] == 0
    first, second = AgentMemory("agent.db", 4800, embedder="lexical").notes()
    assert replace(first, text="Later.", key="7", metadata={"site": "north"}) == second
    assert [first.written, second.written] == [datetime(y, 1, 1, tzinfo=UTC) for y in (2020, 2021)]


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ({"memory": "x"}, "line 2: it has no `text`, but only 'memory'"),
        ({"text": " "}, "line 2: the note is empty"),
        ({"text": "x", "written": "01/02/2024"}, "line 2: a time must be in ISO form"),
        (["x"], "line 2: each line must be a whole JSON object"),
        ({"text": "word " * 200, "pinned": True, "namespace": "other"}, "cannot fit"),
    ],
)
def test_an_import_that_fails_changes_nothing(opened, address, imported, here, row, said):
    fill(memory := opened(), 2)
    before = here.cli("memory", address)
    code, output = imported(lines({"text": "Fine."}, row), "--budget", "150", into=address)
    assert (code, said in output) == (1, True)
    assert (here.cli("memory", address), len(memory.notes())) == (before, 2)


def test_a_file_in_another_encoding_is_refused_and_makes_no_memory(imported):
    for encoding in "utf-16", "cp1252":
        Path("a.md").write_text("- Café", encoding)
        assert "a.md is not text in UTF-8" in imported("a.md")[1]
    assert not Path("agent.db").exists()
