"""A memory that a release wrote opens whole.

Never edit a folder here: a new format gets one beside it. `agent_memory_1`'s file has a saved state
and later steps, pinned and archived notes, and a namespace that only watches. The other files are
what `overwinter memory` exported from it. `killed.db` was left by a kill, with its write-ahead log,
while a new version of a note waited for its task's report.
"""

import json
import math
import shutil
import sqlite3
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import pytest

from overwinter import AgentMemory

STORED = Path(__file__).parent / "agent_memory_1"
FIELDS = ("key", "text", "cue", "kind", "tokens", "pinned")


@pytest.mark.parametrize("namespace", ["default", "watched"])
@pytest.mark.parametrize("has_state", [True, False])  # a later release may be unable to use it
def test_it_has_the_same_notes_archive_journal_and_pins(here, namespace, has_state):
    shutil.copy(STORED / "agent.db", "agent.db")
    if not has_state:
        with closing(sqlite3.connect("agent.db", isolation_level=None)) as connection:
            connection.execute("DELETE FROM overwinter_states")

    def check_exports():
        for flag, name in ("--export", "notes"), ("--journal", "journal"):
            assert here.cli("memory", "agent.db", "--namespace", namespace, flag, name)[0] == 0
        then = _lines(STORED / f"{namespace}-notes.jsonl")
        now = zip(_lines(Path("notes")), then, strict=True)
        assert [{key: new[key] for key in old} for new, old in now] == then
        assert _cases(_lines(Path("journal"))) == _lines(STORED / f"{namespace}-journal.jsonl")

    def stored(*states):
        notes = _lines(STORED / f"{namespace}-notes.jsonl")
        return [_fields(note) for note in notes if note["state"] in states]

    def given(notes):
        return [_fields(asdict(note)) for note in notes]

    check_exports()
    options = {"embedder": "lexical", "namespace": namespace, "watch": namespace == "watched"}
    with AgentMemory("agent.db", 40, **options) as memory:
        assert given(memory.notes()) == stored("held", "pinned", "would be evicted")
        assert given(memory.archived()) == stored("archived")
        if namespace == "default":  # a policy that starts again may spare other notes
            check_exports()
        diet = memory.recall("allergic to nuts").notes[0]
        assert (diet.text, diet.pinned) == ("Allergic to nuts.\nAsk first.", True)
        for note in memory.archived()[:1]:
            memory.restore(note.key)
            assert note.key in {each.key for each in memory.notes()}


@pytest.mark.parametrize("has_state", [True, False])
def test_a_memory_of_format_2_has_the_same_notes_versions_and_journal(here, has_state):
    stored = STORED.with_name("agent_memory_2")
    shutil.copy(stored / "agent.db", "agent.db")
    if not has_state:
        with closing(sqlite3.connect("agent.db", isolation_level=None)) as connection:
            connection.execute("DELETE FROM overwinter_states")
    with AgentMemory("agent.db", 60, embedder="lexical") as memory:
        here.cli("memory", "agent.db", "--export", "notes.jsonl")
        here.cli("memory", "agent.db", "--namespace", "default", "--journal", "journal.jsonl")
        assert [note.text for note in memory.why("office").earlier] == ["The office is in Oslo."]
        found = memory.recall("spare cables", archived=True, where={"site": 1}).notes[0]
        assert (found.text, found.written.day) == ("Shelf 1 holds the spare cables.", 2)
    for name in "notes.jsonl", "journal.jsonl":
        then = _lines(stored / name)
        now = zip(_lines(Path(name)), then, strict=True)
        assert [{key: new[key] for key in old} for new, old in now] == then


def test_a_memory_that_was_killed_opens_with_what_its_log_held(here):
    def vowels(texts):
        return [[1 + text.count(letter) for letter in "aeiou"] for text in texts]

    for name in "killed.db", "killed.db-wal":
        shutil.copy(STORED / name, name)
    with AgentMemory("killed.db", 20, embedder=vowels, policy="lru") as memory:
        texts = sorted(note.text for note in memory.notes() + memory.archived())
        assert [path.name for path in Path().iterdir()] == ["killed.db"]
    fillers = [f"filler number {n}" for n in range(4)]
    assert texts == [*fillers, "first note", "lives in Bergen", "only in the log"]


def test_the_bounds_that_it_had_by_default_are_lifted(here):
    shutil.copy(STORED / "agent.db", "agent.db")
    rows = AgentMemory("agent.db", 40, embedder="lexical")._namespace.rows
    assert rows.read(lambda: [rows.bound("archive"), rows.bound("journal")]) == [math.inf] * 2


@pytest.mark.integration
def test_the_same_tables_open_on_postgresql(here, postgres):
    import psycopg

    shutil.copy(STORED / "agent.db", "agent.db")
    with closing(sqlite3.connect("agent.db")) as file, psycopg.connect(postgres) as server:
        for kind, name, made in file.execute(
            "SELECT type, name, sql FROM sqlite_master"
        ).fetchall():
            if made:
                server.execute(made.replace("BLOB", "BYTEA").replace("WITHOUT ROWID", ""))
            for row in file.execute(f"SELECT * FROM {name}") if kind == "table" else ():
                server.execute(f"INSERT INTO {name} VALUES ({', '.join(['%s'] * len(row))})", row)
    assert here.cli("memory", postgres) == here.cli("memory", "agent.db")
    with AgentMemory(postgres, 40, embedder="lexical") as memory:
        as_file = AgentMemory("agent.db", 40, embedder="lexical")
        assert (memory.notes(), memory.archived()) == (as_file.notes(), as_file.archived())


def _lines(path):
    """Without `reason`, whose words may change."""
    lines = map(json.loads, path.read_text("utf-8").splitlines())
    return [{key: value for key, value in line.items() if key != "reason"} for line in lines]


def _cases(log):
    """A journal as format 1 exported it: a task's answers are its evidence, and its own note."""
    texts, cases = {}, []
    for row in log:
        if row["kind"] == "question":
            helped = [texts[key] for key in row["evidence"]]
            cases.append({"time": row["time"], "text": row["text"], "answer": helped})
            continue
        texts[row["id"]] = row["text"]
        if cases and row.get("cue") == cases[-1]["text"] and row["text"] not in cases[-1]["answer"]:
            cases[-1]["answer"].append(row["text"])
    return cases


def _fields(note):
    return [note[name] for name in FIELDS]
