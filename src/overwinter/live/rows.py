"""The rows of one namespace. Call the other methods inside `read` or `write`."""

import json
import math
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import accumulate, pairwise
from typing import Any, NamedTuple, TypeVar

import numpy as np

from overwinter.arrays import Floats, frozen, on_grid, unit
from overwinter.errors import OverwinterError
from overwinter.live import limits
from overwinter.live.database import Database
from overwinter.live.notes import (
    Draft,
    Metadata,
    StoredNote,
    bytes_or_none,
    text_or_none,
    to_bytes,
    to_text,
)
from overwinter.live.tables import content_checksum, without_old_defaults

T = TypeVar("T")
HERE = "state IN ('held', 'pinned', 'spared')"  # what every recall can find
CURRENT = "state != 'replaced'"
LATEST_FIRST = "ORDER BY moved_step DESC, id DESC"
_STORED = np.dtype("<f4")
_AT_ONCE = 200  # notes
_PART = 64 << 20  # bytes of saved state in one row
_MOVED = "state, reason, kind, label, size, written_task, moved_step, moved_time"
_SAID = (
    "entry_key, key, text, cue, answer, thread, metadata, first_time, checksum, tokens, text_tokens"
)
_FIXED = f"space, id, {_SAID}, content_checksum, vector, used_task, written_time, uses, helps"


class ErasedError(OverwinterError):
    """Another opener has erased the namespace."""


class LoggedCall(NamedTuple):
    """One call, as other processes replay it."""

    number: int
    tasks: int  # so far
    notes: int  # ever written
    call: str  # JSON
    vector: bytes | None


@dataclass(frozen=True)
class Question:
    """A recent recall, which may still get its report or its note. Notes are given by id."""

    number: int
    label: int
    query: str
    vector: bytes
    shown: list[int]  # to the agent
    context: list[int]  # what the policy chose
    quality: float | None = None  # None until it is reported


def vector_bytes(vector: Any) -> bytes:
    return np.asarray(vector, _STORED).tobytes()


def metadata_text(metadata: Metadata | None) -> str | None:
    return json.dumps(metadata, sort_keys=True) if metadata else None


def vectors_of(content: bytes, width: int) -> Floats:
    """Decode vectors, normalised exactly as a study does it, so that both search alike."""
    stored = np.frombuffer(content, _STORED).reshape(-1, width)
    return frozen(on_grid(unit(stored.astype(float))))


class Rows:
    def __init__(self, database: Database, space: int) -> None:
        self.database, self.space = database, space

    def read(self, work: Callable[[], T]) -> T:
        return self.database.transact(work, writes=False)

    def write(self, work: Callable[[], T]) -> T:
        return self.database.transact(work, self.space)

    def select(self, columns: str, table: str, rest: str = "", *values: Any) -> list[Any]:
        statement = f"SELECT {columns} FROM overwinter_{table} WHERE space = ? {rest}"
        return self.database.run(statement, (self.space, *values))

    def insert(self, table: str, rows: Iterable[Sequence[Any]]) -> None:
        """Each of `rows` has all the table's columns but the first."""
        if values := [(self.space, *row) for row in rows]:
            marks = ", ".join("?" * len(values[0]))
            self.database.run_many(f"INSERT INTO overwinter_{table} VALUES ({marks})", values)

    def set(self, table: str, changes: str, rest: str = "", *values: Any) -> None:
        """`values` are those of `changes`, and then those of `rest`."""
        statement = f"UPDATE overwinter_{table} SET {changes} WHERE space = {self.space:d} {rest}"
        self.database.run(statement, values)

    def delete(self, table: str, rest: str = "", *values: Any) -> None:
        statement = f"DELETE FROM overwinter_{table} WHERE space = ? {rest}"
        self.database.run(statement, (self.space, *values))

    def update(self, changes: str, rows: Iterable[Sequence[Any]]) -> None:
        """Update notes. Each of `rows` has the values for `changes`, and then the note's id."""
        statement = f"UPDATE overwinter_notes SET {changes} WHERE id = ? AND space = ?"
        if values := [(*row, self.space) for row in rows]:
            self.database.run_many(statement, values)

    def settings(self) -> dict[str, Any]:
        try:
            stored = dict(json.loads(self.select("settings", "spaces")[0][0]))
        except (ValueError, TypeError, IndexError):
            raise self.database.damaged("a namespace's settings cannot be read") from None
        if stored.get("erased"):
            raise ErasedError(f"this namespace of {self.database.name} has been erased.")
        return stored if self.database.format > 1 else without_old_defaults(stored)

    def change_settings(self, changes: Mapping[str, Any]) -> None:
        stored = self.settings()
        if stored != stored | dict(changes):
            self.set("spaces", "settings = ?", "", json.dumps(stored | dict(changes)))

    def bound(self, name: str) -> float:
        """The most notes in the "archive", or tasks in the "journal"."""
        bound = self.settings().get(name)
        return math.inf if bound is None else bound

    def notes(self, width: int, rest: str, *values: Any) -> dict[int, StoredNote]:
        """Read a few at a time, or their bytes and every step of decoding would all be in RAM."""
        ids = [str(number) for (number,) in self.select("id", "notes", rest, *values)]
        parts = (", ".join(ids[at : at + _AT_ONCE]) for at in range(0, len(ids), _AT_ONCE))
        return {n: note for part in parts for n, note in self._notes(width, part).items()}

    def _notes(self, width: int, ids: str) -> dict[int, StoredNote]:
        rows = self.select(f"vector, id, {_SAID}", "notes", f"AND id IN ({ids})")
        try:
            with np.errstate(all="ignore"):
                vectors = vectors_of(b"".join(row[0] for row in rows), width or 1)
                ends = list(accumulate(len(row[0]) / _STORED.itemsize / width for row in rows))
                if not np.isfinite(vectors.sum()) or any(end % 1 for end in ends):
                    raise ValueError
            places = pairwise([0, *map(int, ends)])
            pairs = zip(rows, (vectors[start:end] for start, end in places), strict=True)
            return {row[1]: _stored_note(own, *row[1:]) for row, own in pairs}
        except (ValueError, TypeError, IndexError, OverflowError, ZeroDivisionError):
            raise self.database.damaged("a note cannot be read") from None

    def keys(self, ids: Sequence[int]) -> dict[int, str]:
        found = (row for each in ids for row in self.select("id, key", "notes", "AND id = ?", each))
        return {number: to_text(key) for number, key in found}

    def add_notes(self, drafts: Mapping[StoredNote, Draft], step: int, time: float) -> None:
        rows = []
        for note, draft in drafts.items():
            key, text, cue = to_bytes(note.key), to_bytes(note.text), bytes_or_none(note.cue)
            written = draft.written.timestamp() if draft.written else time
            texts = key, text, cue, bytes_or_none(note.answer), bytes_or_none(note.thread)
            metadata = metadata_text(note.metadata)
            sizes = _checksum(key, text, cue), note.tokens, note.text_tokens
            content = content_checksum(text, cue), vector_bytes([draft.vector, *draft.passages])
            fixed = self.space, note.id, note.entry_key, *texts, metadata, written, *sizes, *content
            rows.append((*fixed, note.entry.used_at, written, 0, 0, *_moved(note, step, time)))
        if rows:
            marks = ", ".join("?" * len(rows[0]))
            statement = f"INSERT INTO overwinter_notes ({_FIXED}, {_MOVED}) VALUES ({marks})"
            self.database.run_many(statement, rows)

    def move_notes(self, notes: Iterable[StoredNote], step: int, time: float) -> None:
        changes = ", ".join(f"{column} = ?" for column in _MOVED.split(", "))
        self.update(changes, ((*_moved(note, step, time), note.id) for note in notes))

    def question(self, rest: str, *values: Any) -> Question | None:
        """The latest of those that the SQL condition `rest` selects."""
        columns = "task, label, query, vector, shown, context, quality"
        rest += " ORDER BY task DESC LIMIT 1"
        for number, label, query, vector, shown, context, quality in self.select(
            columns, "questions", rest, *values
        ):
            notes = json.loads(shown), json.loads(context)
            return Question(number, label, to_text(query), vector, *notes, quality)
        return None

    def oldest_question(self) -> int:
        """The number of the oldest task that can still be reported on."""
        rest = "ORDER BY task DESC LIMIT 1 OFFSET ?"
        found = self.select("task", "questions", rest, limits.REPORT_WITHIN)
        return int(found[0][0]) if found else 0

    def add_question(self, asked: Question) -> None:
        query, notes = to_bytes(asked.query), map(json.dumps, (asked.shown, asked.context))
        head = asked.number, asked.label, content_checksum(query, None), None, 0
        self.insert("questions", [(*head, *notes, query, asked.vector)])

    def calls(self, since: int) -> list[LoggedCall]:
        columns, rest = "step, tasks, notes, call, vector", "AND step >= ? ORDER BY step"
        return [LoggedCall(*row) for row in self.select(columns, "steps", rest, since)]

    def call_from_notes(self) -> LoggedCall:
        """Rebuild the last call's counters from the other rows, when no call is stored."""
        step, used, note = self.select("MAX(moved_step), MAX(used_task), MAX(id)", "notes")[0]
        recorded, case = self.select("MAX(step), MAX(task)", "events")[0]
        for (more,) in self.select("more", "events", "AND key IS NOT NULL"):
            note = max(note or 0, json.loads(more)["note"])
        tasks = [used, case, *self.select("MAX(task)", "questions")[0]]
        count = 1 + max((each for each in tasks if each is not None), default=-1)
        return LoggedCall(max(step or 0, recorded or 0), count, note or 0, "", None)

    def outdate_state(self) -> None:
        """Make every process start again from the notes."""
        self.set_state(None)
        self.set("steps", "call = ''")

    def state(self) -> tuple[bytes, bytes] | None:
        """The saved state, or None if it is absent or damaged."""
        parts = self.select("checksum, content", "states", "ORDER BY part")
        if not parts or any(not isinstance(c, bytes) or zlib.crc32(c) != n for n, c in parts):
            return None
        policy, _, rest = b"".join(content for _, content in parts).partition(b"\n")
        return policy, rest

    def set_state(self, saved: tuple[bytes, bytes] | None) -> None:
        self.delete("states")
        whole = b"\n".join(saved or ())
        parts = (whole[start : start + _PART] for start in range(0, len(whole), _PART))
        self.insert("states", ((n, zlib.crc32(part), part) for n, part in enumerate(parts)))

    def over_bound(self, state: str, name: str) -> list[int]:
        """The ids of the oldest notes in a state, for which a bound has no room."""
        if (bound := self.bound(name)) == math.inf:
            return []
        ids = self.select("id", "notes", f"AND state = ? {LATEST_FIRST}", state)
        return [number for (number,) in ids[int(bound) :]]

    def trim(self, tasks: int) -> None:
        """Delete what is over the bounds. Only do so at a checkpoint, as replays need the notes."""
        for number in self.over_bound("archived", "archive") + self.over_bound(
            "replaced", "journal"
        ):
            self.delete("notes", "AND id = ?", number)
        self.set("notes", "vector = ?", "AND state = 'replaced' AND length(vector) > 0", b"")
        self.delete("questions", "AND task < ?", self.oldest_question())
        if (journal := self.bound("journal")) < math.inf:
            self.delete("events", "AND task < ?", tasks - journal)


def _moved(note: StoredNote, step: int, time: float) -> tuple[Any, ...]:
    entry = note.entry
    of_entry = entry.kind, entry.label, entry.tokens, entry.written_at
    return note.state, note.reason, *of_entry, step, time


def _checksum(key: bytes, text: bytes, cue: bytes | None) -> int:
    """A checksum of a note, since SQLite does not detect changed bytes."""
    return zlib.crc32(key + text + (cue or b""))


def _stored_note(vectors: Floats, number: int, entry_key: int, *rest: Any) -> StoredNote:
    key, text, cue, answer, thread, metadata, first_time, checksum, tokens, text_tokens = rest
    if checksum != _checksum(key, text, cue):
        raise ValueError
    texts = to_text(key), to_text(text), text_or_none(cue), text_or_none(answer)
    sizes = int(tokens), int(text_tokens)
    note = StoredNote(number, int(entry_key), *texts, *sizes, vectors[0])
    note.passages = tuple(vectors[1:]) if len(vectors) > 1 else ()
    note.thread, note.date = text_or_none(thread), datetime.fromtimestamp(first_time, UTC).date()
    note.metadata = metadata and json.loads(metadata)
    return note


def open_rows(database: Database, name: str) -> Rows:
    """Open a namespace's rows, and create the namespace if it is new."""

    def made() -> int:
        run, stored_name = database.run, to_bytes(name)
        for (found,) in run("SELECT space FROM overwinter_spaces WHERE name = ?", [stored_name]):
            return int(found)
        space: int = 1 + (run("SELECT MAX(space) FROM overwinter_spaces")[0][0] or 0)
        run("INSERT INTO overwinter_spaces VALUES (?, ?, '{}')", (space, stored_name))
        return space

    return Rows(database, database.transact(made))
