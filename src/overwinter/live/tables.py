"""The tables of a memory, and how those of an earlier format become them."""

import json
import zlib
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from overwinter.live.notes import to_text

if TYPE_CHECKING:
    from overwinter.live.database import Database

FORMAT = 2

# Notes, and the journal's events, are the user's data. Steps and states only save the policy from
# starting again from the notes.
_FORMAT_1 = """
CREATE TABLE overwinter_format (version BIGINT NOT NULL);
INSERT INTO overwinter_format VALUES (1);
CREATE TABLE overwinter_spaces (
    space BIGINT PRIMARY KEY, name {bytes} NOT NULL UNIQUE, settings TEXT NOT NULL);
CREATE TABLE overwinter_notes (
    space BIGINT NOT NULL, id BIGINT NOT NULL, key {bytes} NOT NULL, state TEXT NOT NULL,
    reason TEXT NOT NULL, kind TEXT NOT NULL, label BIGINT NOT NULL, size BIGINT NOT NULL,
    written_task BIGINT NOT NULL, written_time DOUBLE PRECISION NOT NULL,
    used_task BIGINT NOT NULL, used_time DOUBLE PRECISION, uses BIGINT NOT NULL,
    helps BIGINT NOT NULL, helped_time DOUBLE PRECISION, moved_step BIGINT NOT NULL,
    moved_time DOUBLE PRECISION NOT NULL, tokens BIGINT NOT NULL, text_tokens BIGINT NOT NULL,
    entry_key BIGINT NOT NULL, checksum BIGINT NOT NULL, text {bytes} NOT NULL, cue {bytes},
    vector {bytes} NOT NULL, PRIMARY KEY (space, id));
CREATE INDEX overwinter_keys ON overwinter_notes (space, key);
CREATE TABLE overwinter_journal (
    space BIGINT NOT NULL, task BIGINT NOT NULL, note BIGINT NOT NULL, key {bytes} NOT NULL,
    time DOUBLE PRECISION NOT NULL, watching BIGINT NOT NULL, query {bytes} NOT NULL,
    answer {bytes} NOT NULL, PRIMARY KEY (space, task, note)) {clustered};
CREATE TABLE overwinter_steps (
    space BIGINT NOT NULL, step BIGINT NOT NULL, tasks BIGINT NOT NULL, notes BIGINT NOT NULL,
    call TEXT NOT NULL, vector {bytes}, PRIMARY KEY (space, step));
CREATE TABLE overwinter_states (
    space BIGINT NOT NULL, part BIGINT NOT NULL, checksum BIGINT NOT NULL,
    content {bytes} NOT NULL, PRIMARY KEY (space, part))
"""

# From format 2, a row's `vector` may be followed by those of its passages. In format 1, a new note
# could wait for its task's report beside the version that it replaced.
_FORMAT_2 = """
ALTER TABLE overwinter_notes ADD COLUMN answer {bytes};
ALTER TABLE overwinter_notes ADD COLUMN thread {bytes};
ALTER TABLE overwinter_notes ADD COLUMN metadata TEXT;
ALTER TABLE overwinter_notes ADD COLUMN first_time DOUBLE PRECISION;
ALTER TABLE overwinter_notes ADD COLUMN content_checksum BIGINT;
CREATE INDEX overwinter_contents ON overwinter_notes (space, content_checksum);
CREATE INDEX overwinter_places ON overwinter_notes (space, state);
CREATE TABLE overwinter_questions (
    space BIGINT NOT NULL, task BIGINT NOT NULL, label BIGINT NOT NULL, checksum BIGINT NOT NULL,
    quality DOUBLE PRECISION, has_note BIGINT NOT NULL, shown TEXT NOT NULL, context TEXT NOT NULL,
    query {bytes} NOT NULL, vector {bytes} NOT NULL, PRIMARY KEY (space, task));
CREATE INDEX overwinter_queries ON overwinter_questions (space, checksum, task);
CREATE TABLE overwinter_events (
    space BIGINT NOT NULL, step BIGINT NOT NULL, task BIGINT NOT NULL, key {bytes},
    text {bytes} NOT NULL, more TEXT NOT NULL, PRIMARY KEY (space, step));
CREATE INDEX overwinter_event_keys ON overwinter_events (space, key) WHERE key IS NOT NULL;
DELETE FROM overwinter_notes WHERE state = 'dead';
UPDATE overwinter_notes SET state = 'replaced' WHERE state != 'waiting' AND (space, key) IN (
    SELECT space, key FROM overwinter_notes WHERE state = 'waiting');
UPDATE overwinter_notes SET state = 'held' WHERE state = 'waiting';
UPDATE overwinter_notes SET first_time = written_time;
DELETE FROM overwinter_states;
UPDATE overwinter_steps SET call = '';
UPDATE overwinter_format SET version = 2
"""
_FORMAT_1_DEFAULTS = [("archive", 10_000), ("journal", 20_000)]  # stored as if a user had set them


def content_checksum(text: bytes, cue: bytes | None) -> int:
    """Finds the rows that may have the same text and cue."""
    return zlib.crc32(text + (cue or b""))


def create(database: "Database") -> None:
    _run(database, _FORMAT_1)
    upgrade(database)


def upgrade(database: "Database") -> None:
    """Bring format 1 up to date, inside a transaction."""
    _run(database, _FORMAT_2)
    notes = database.run("SELECT text, cue, space, id FROM overwinter_notes")
    database.run_many(
        "UPDATE overwinter_notes SET content_checksum = ? WHERE space = ? AND id = ?",
        [(content_checksum(text, cue), *place) for text, cue, *place in notes],
    )
    for space, stored in database.run("SELECT space, settings FROM overwinter_spaces"):
        settings = without_old_defaults(json.loads(stored))
        statement = "UPDATE overwinter_spaces SET settings = ? WHERE space = ?"
        database.run(statement, (json.dumps(settings), space))
        events = [(space, *event) for event in events_of_format_1(database, space)]
        database.run_many("INSERT INTO overwinter_events VALUES (?, ?, ?, ?, ?, ?)", events)
    database.run("DROP TABLE overwinter_journal")


def events_of_format_1(database: "Database", space: int) -> list[tuple[Any, ...]]:
    """Format 1 kept only tasks that had answers: the notes that helped each, and its own note.

    It took notes with a cue and the same text for the same answer.
    """
    columns = "id, written_task, key, text, cue, written_time, state"
    statement = f"SELECT {columns} FROM overwinter_notes WHERE space = ? AND state != 'dead'"
    unwritten = {row[0]: row for row in database.run(f"{statement} ORDER BY id DESC", [space])}
    statement = (
        "SELECT note, task, key, answer, query, time FROM overwinter_journal WHERE space = ?"
    )
    events: list[tuple[int, bytes | None, bytes, dict[str, Any]]] = []
    seen: set[int] = set()

    def write(number: int, task: int, key: bytes, text: bytes, *rest: Any) -> None:
        cue, time, *state = rest
        more = {"kind": "note", "time": time, "note": number, "written": time}
        more |= {"cue": to_text(cue), "answer": to_text(text)} if cue else {}
        events.append((task, key, text, more | ({"pinned": True} if "pinned" in state else {})))
        seen.add(number)

    found = database.run(f"{statement} ORDER BY task, note", [space])
    for task, group in groupby(found, itemgetter(1)):
        rows = list(group)
        used = [unwritten.pop(row[0], None) or row for row in rows]
        query, time = rows[0][4], min(row[5] for row in rows)
        own = [row for row in used if row[0] not in seen and row[4] == query]
        earlier = [row for row in used if row[0] not in seen and row not in own]
        while unwritten and unwritten[next(reversed(unwritten))][5] <= time:
            earlier.append(unwritten.popitem()[1])
        for number, _, *rest in sorted(earlier):
            write(number, task, *rest)
        helped = [row[0] for row in used if row not in own]
        events.append((task, None, query, {"kind": "question", "time": time}))
        events.append((task, None, b"", {"kind": "report", "time": time, "helped": helped}))
        for number, _, *rest in own:
            write(number, task, *rest)
    for row in reversed(unwritten.values()):
        write(*row)
    steps = enumerate(events, -len(events))  # before any step of the log
    return [(step, task, key, text, json.dumps(more)) for step, (task, key, text, more) in steps]


def without_old_defaults(settings: dict[str, Any]) -> dict[str, Any]:
    return {name: v for name, v in settings.items() if (name, v) not in _FORMAT_1_DEFAULTS}


def _run(database: "Database", script: str) -> None:
    for statement in script.format(**database.sql_words).split(";"):
        database.run(statement)
