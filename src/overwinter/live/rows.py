"""The rows of one namespace. Call the other methods inside `read` or `write`."""

import json
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from overwinter.arrays import Floats, frozen, on_grid, unit
from overwinter.live.database import Database
from overwinter.live.notes import Draft, Reason, Record, to_bytes, to_text
from overwinter.live.settings import Settings
from overwinter.memory.task import Task

T = TypeVar("T")
HERE = "state IN ('held', 'pinned', 'waiting', 'spared')"
_STORED = np.dtype("<f4")
_PART = 64 << 20  # bytes of saved state in one row


class Step(NamedTuple):
    """One call, as other processes replay it."""

    number: int
    tasks: int  # so far
    notes: int  # ever written
    call: str  # JSON
    vector: bytes | None


def vector_bytes(vector: Any) -> bytes:
    return np.asarray(vector, _STORED).tobytes()


def vector_of(content: bytes) -> Floats:
    """Decode a vector, normalised exactly as a study does it, so that both search alike."""
    return frozen(on_grid(unit(np.frombuffer(content, _STORED).astype(float))))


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
            return dict(json.loads(self.select("settings", "spaces")[0][0]))
        except (ValueError, TypeError, IndexError):
            raise self.database.damaged("a namespace's settings cannot be read") from None

    def set_settings(self, settings: Mapping[str, Any]) -> None:
        statement = "UPDATE overwinter_spaces SET settings = ? WHERE space = ?"
        self.database.run(statement, (json.dumps(settings), self.space))

    def records(self, width: int, rest: str, *values: Any) -> dict[int, Record]:
        columns = "vector, id, entry_key, key, text, cue, checksum, tokens, text_tokens"
        rows = self.select(columns, "notes", rest, *values)
        try:
            stored = np.frombuffer(b"".join(row[0] for row in rows), _STORED)
            with np.errstate(all="ignore"):
                vectors = frozen(on_grid(unit(stored.reshape(len(rows), width).astype(float))))
                if not np.isfinite(vectors.sum()):
                    raise ValueError
            return {
                row[1]: _record(vector, *row[1:]) for row, vector in zip(rows, vectors, strict=True)
            }
        except (ValueError, TypeError):
            raise self.database.damaged("a note cannot be read") from None

    def add_notes(self, notes: Sequence[tuple[Record, Draft]], step: int, time: float) -> None:
        rows = []
        for record, draft in notes:
            entry, cue = record.entry, to_bytes(record.cue) if record.cue else None
            key, text = to_bytes(record.key), to_bytes(record.text)
            names = self.space, record.id, key, record.state, "", entry.kind, entry.label
            use = entry.tokens, entry.written_at, time, entry.used_at, None, 0, 0, None, step, time
            sizes = record.tokens, record.text_tokens, record.entry_key
            content = _checksum(key, text, cue), text, cue, vector_bytes(draft.vector)
            rows.append((*names, *use, *sizes, *content))
        self.database.run_many(f"INSERT INTO overwinter_notes VALUES (?{', ?' * 23})", rows)

    def move_notes(self, changed: Mapping[Record, Reason], step: int, time: float) -> None:
        self.update(
            "state = ?, reason = ?, kind = ?, size = ?, moved_step = ?, moved_time = ?",
            (
                (r.state, why, r.entry.kind, r.entry.tokens, step, time, r.id)
                for r, why in changed.items()
            ),
        )

    def unarchive(self, keys: Sequence[str], before: int = 2**62) -> None:
        """Mark for deletion the archived notes of these keys, with an id below `before`."""
        statement = (
            "UPDATE overwinter_notes SET state = 'dead' "
            # `+ 0` uses the key index.
            "WHERE space = ? AND key = ? AND state = 'archived' AND id + 0 < ?"
        )
        if keys:
            self.database.run_many(statement, [(self.space, to_bytes(key), before) for key in keys])

    def add_cases(
        self, task: Task, answers: Sequence[Record], time: float, settings: Settings
    ) -> None:
        if not settings.journal:
            return
        query, watch = to_bytes(task.text or ""), settings.watch
        self.database.run_many(
            "INSERT INTO overwinter_journal VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            [
                (
                    self.space,
                    task.now,
                    r.id,
                    to_bytes(r.key),
                    time,
                    int(watch),
                    query,
                    to_bytes(r.text),
                )
                for r in answers
            ],
        )

    def steps(self, since: int) -> list[Step]:
        rest = "AND step >= ? ORDER BY step"
        return [
            Step(*row)
            for row in self.select("step, tasks, notes, call, vector", "steps", rest, since)
        ]

    def add_step(self, step: Step) -> None:
        self.database.run(
            "INSERT INTO overwinter_steps VALUES (?, ?, ?, ?, ?, ?)", (self.space, *step)
        )

    def step_from_notes(self) -> Step:
        """Rebuild the last step's counters from the notes, when no step is stored."""
        step, task, note = self.select("MAX(moved_step), MAX(used_task), MAX(id)", "notes")[0]
        case, answer = self.select("MAX(task), MAX(note)", "journal")[0]
        tasks = 1 + max((each for each in (task, case) if each is not None), default=-1)
        return Step(step or 0, tasks, max(note or 0, answer or 0), "", None)

    def outdate_steps(self) -> None:
        """Invalidate the steps, so that every process loads the namespace again."""
        self.database.run("UPDATE overwinter_steps SET call = '' WHERE space = ?", [self.space])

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
        for number, start in enumerate(range(0, len(whole), _PART)):
            part = whole[start : start + _PART]
            values = self.space, number, zlib.crc32(part), part
            self.database.run("INSERT INTO overwinter_states VALUES (?, ?, ?, ?)", values)

    def trim(self, archive: int, journal: int) -> None:
        """Delete what is over the limits. Only do so at a checkpoint, as replays need the notes."""
        latest = "AND state = 'archived' ORDER BY moved_step DESC, id DESC"
        self.update("state = 'dead'", self.select("id", "notes", latest)[archive:])
        self.delete("notes", "AND state = 'dead'")
        rest = "ORDER BY task DESC LIMIT 1 OFFSET ?"
        for (task,) in self.select("DISTINCT task", "journal", rest, journal):
            self.delete("journal", "AND task <= ?", task)


def _checksum(key: bytes, text: bytes, cue: bytes | None) -> int:
    """A checksum of a note, since SQLite does not detect changed bytes."""
    return zlib.crc32(key + text + (cue or b""))


def _record(vector: Floats, number: int, entry_key: int, *rest: Any) -> Record:
    key, text, cue, checksum, tokens, text_tokens = rest
    if checksum != _checksum(key, text, cue):
        raise ValueError
    texts = to_text(key), to_text(text), to_text(cue) if cue else None
    return Record(number, int(entry_key), *texts, int(tokens), int(text_tokens), vector)


def find_space(database: Database, name: str) -> int | None:
    found = database.run("SELECT space FROM overwinter_spaces WHERE name = ?", [to_bytes(name)])
    return int(found[0][0]) if found else None


def open_rows(database: Database, name: str) -> Rows:
    """Open a namespace's rows, and create the namespace if it is new."""

    def made() -> int:
        if found := find_space(database, name):
            return found
        space: int = 1 + (database.run("SELECT MAX(space) FROM overwinter_spaces")[0][0] or 0)
        database.run("INSERT INTO overwinter_spaces VALUES (?, ?, '{}')", (space, to_bytes(name)))
        return space

    return Rows(database, database.transact(made))
