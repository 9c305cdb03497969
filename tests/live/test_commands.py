"""`overwinter memory`, and a journal as the log of `overwinter advise`."""

import json
from pathlib import Path

import pytest

from overwinter import OverwinterError
from overwinter.advice.choice import setup_for

CASES = [
    ("card abroad", "Lift\nthe block."),
    ("pin lost", "=Reset \x1b[2J it."),
    ("card is abroad", "Lift\nthe block."),
]


def work(memory, *, reports=True):
    for text, answer in CASES:
        recall = memory.recall(text)
        if reports:
            memory.report(recall, helped=[note for note in recall.notes if note.text == answer])
        memory.remember(answer, cue=text)


def test_it_shows_and_exports_the_notes_of_a_running_agent(opened, address, here):
    work(opened(20))
    code, said = here.cli("memory", address)
    assert code == 0
    assert "default: 13 tokens of a budget of 20, under Lru. Notes: 2 held, 1 archived." in said
    assert r"never =Reset \x1b[2J it." in said
    assert "helped once" in here.cli("memory", address, "note-1")[1]
    assert "Wrote 3 notes" in here.cli("memory", address, "--export", "notes.jsonl")[1]
    notes = sorted(
        map(json.loads, Path("notes.jsonl").read_text().splitlines()), key=lambda n: n["key"]
    )
    assert [(note["cue"], note["text"]) for note in notes] == CASES
    assert [note["state"] for note in notes] == ["held", "archived", "held"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["none.db"], "there is no file none.db"),
        (["agent.db", "k"], "Name one with --namespace: 'ann', 'bob'"),
        (["agent.db", "--namespace", "anne"], "Did you mean 'ann'?"),
        (["agent.db", "k", "--namespace", "ann"], "has no note 'k'"),
        (["agent.db", "--namespace", "ann", "--export", "agent.db"], "belongs to a database"),
    ],
)
def test_a_mistake_is_named(on_file, here, arguments, said):
    for name in ("ann", "bob"):
        on_file(namespace=name).close()
    code, output = here.cli("memory", *arguments)
    assert (code, said in output) == (1, True)
    assert not Path("none.db").exists()


@pytest.mark.parametrize(
    ("flag", "name"), [("--export", "MEMORY.md"), ("--export", "n.jsonl"), ("--journal", "j.jsonl")]
)
def test_an_export_replaces_an_earlier_one_but_never_a_users_own_file(on_file, here, flag, name):
    work(on_file())
    for _ in range(2):
        assert here.cli("memory", "agent.db", flag, name)[0] == 0
    Path(name).write_text(own := "- The roof leaks.\n")
    code, said = here.cli("memory", "agent.db", flag, name)
    assert (code, "--import" in said, Path(name).read_text()) == (1, True, own)


def test_stored_names_cannot_control_the_terminal_and_exports_are_private(on_file, here):
    work(on_file(namespace="\x1b[2Jnope"))
    for arguments in ["--namespace", "nope"], ["--namespace", "other"], [], ["k"]:
        assert "\x1b" not in here.cli("memory", "agent.db", *arguments)[1]
    here.cli("memory", "agent.db", "--export", "notes", "--journal", "journal")
    assert [Path(name).stat().st_mode & 0o077 for name in ("notes", "journal")] == [0, 0]


def test_a_journal_is_the_log_that_the_agent_worked_through(opened, address, here):
    work(opened(top_k=2))
    opened(namespace="other").remember("another's note")
    setup = setup_for(address, {}, "default")
    assert [setup.reading.texts[row] for row in setup.reading.question_rows] == [*dict(CASES)]
    assert (setup.world["embedder"], setup.world["feedback"]) == ("lexical", "notes")
    with pytest.raises(OverwinterError, match="no recall yet"):
        setup_for(address, {}, "other")


def test_an_agent_that_never_reports_is_replayed_without_feedback(on_file, here):
    work(on_file(), reports=False)
    assert setup_for("agent.db", {}).world["feedback"] == "none"
    assert "--sheet is not for" in here.cli("advise", "agent.db", "--sheet", "a")[1]


def test_a_redirected_brief_keeps_its_accents_in_any_locale(folder, monkeypatch):
    (folder.path / "M.md").write_text("- The café is shut.\n", "utf-8")
    folder.overwinter("memory", "agent.db", "--import", "M.md", "--embedder", "lexical")
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert "café" in folder.overwinter("memory", "agent.db", "--brief")
