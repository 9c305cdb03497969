"""One process's copy of a namespace in RAM, kept in step with the database.

Every call is a transaction that first replays the calls which other processes have logged, and
then logs its own. Now and then a checkpoint saves the state and clears the log.
"""

import json
import math
import time
import uuid
import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from overwinter.errors import OverwinterError
from overwinter.live import limits, snapshot
from overwinter.live.calls import Call, apply
from overwinter.live.embedding import OtherEmbedderError
from overwinter.live.note_index import NoteIndex
from overwinter.live.notes import Draft, StoredNote
from overwinter.live.rows import CURRENT, HERE, LoggedCall, Rows
from overwinter.live.settings import Settings
from overwinter.live.snapshot import Fetch
from overwinter.memory.codec import StateError
from overwinter.memory.ledger import PolicyError

T = TypeVar("T")
Observer = Callable[[list[StoredNote]], None]  # is given the notes that a commit has changed
_CHECKPOINT = "checkpoint "  # then a random name, which tells apart two copies of one database
_MOST_USEFUL_FIRST = "ORDER BY helps > 0 DESC, used_task DESC, id DESC"
_LACKED_ROOM = (
    "(state = 'spared' AND reason != 'duplicate' "
    "OR ? AND state = 'archived' AND reason IN ('budget cut', 'too large'))"
)


class Replica:
    def __init__(self, rows: Rows, settings: Settings, observer: Observer | None = None) -> None:
        self.rows, self.settings = rows, settings
        self.index: NoteIndex
        self.last = LoggedCall(0, 0, 0, "", None)
        self._observer = observer
        self._changed: list[StoredNote] = []  # in this transaction
        self._calls_since_checkpoint = 0
        self._is_new = True  # until its first commit
        self._is_closed = False
        self._is_stale = True  # RAM is not to be trusted, and is loaded again
        self._is_ahead = False  # whether RAM has changes that are not committed
        self._width = 0
        self._embedding = -1  # how often the notes had been embedded again, when last checked

    def transact(self, work: Callable[[], T]) -> T:
        """Catch up with other processes, then run `work`. All of it is committed, or none."""

        def in_step() -> T:
            if not self._followed():
                self._load()
                self._is_stale = False
            result = work()
            if self._is_ahead and self._calls_since_checkpoint >= limits.CHECKPOINT_EVERY:
                self.checkpoint()  # never for a read
            return result

        with self.rows.database.lock:
            if self._is_closed:
                raise OverwinterError(f"{self.rows.database.name} has been closed.")
            self._changed, self._is_ahead = [], False
            try:
                result = self.rows.write(in_step)
            except BaseException:
                self._is_stale |= self._is_ahead
                self._width = 0
                raise
            self._is_new = False
            if self._observer:
                self._observer(self._changed)
            return result

    def close(self) -> None:
        """Save the state, if that makes the next opening quicker.

        It never loads. That would put these settings in place of another process's newer ones, and
        a smaller budget would evict its notes.
        """

        def save() -> None:
            if self._followed():
                self.checkpoint()

        with self.rows.database.lock:
            if not self._is_closed and self._calls_since_checkpoint >= limits.WORTH_A_CHECKPOINT:
                with suppress(OverwinterError):  # every call is safe without it
                    self.rows.write(save)
            self._is_closed = True

    def call(
        self, call: Call, vector: bytes | None = None, new: Mapping[StoredNote, Draft] = {}
    ) -> Any:
        """Make a call in RAM, log it, and write the notes that it changed.

        `new` has the notes that have no row yet.
        """
        now = call["time"] = time.time()
        by_id = {note.id: note for note in new}
        result = self.change(
            lambda: apply(self.index, call, vector, lambda n: by_id.get(n) or self.fetch(n))
        )
        call["effect"] = self._effect(result)
        counts = self.last.number + 1, self.index.tasks, max([self.last.notes, *by_id])
        self.last = LoggedCall(*counts, json.dumps(call), vector)
        self.rows.insert("steps", [self.last])
        self._calls_since_checkpoint += 1
        self.rows.add_notes(new, self.last.number, now)
        self._write_changes(but=new)
        return result

    def change(self, work: Callable[[], T]) -> T:
        """Change RAM. Unless that is logged as a call, a checkpoint must follow."""
        self._is_ahead = True
        try:
            return work()
        except Exception as error:
            if isinstance(error, (OverwinterError, *self.rows.database.failures)):
                raise
            cause = error if isinstance(error, PolicyError) else repr(error)
            culprit = "policy" if self.settings.make_search() is None else "policy or its search"
            raise OverwinterError(
                f"the {culprit} failed, and the call was undone: {cause}."
            ) from error

    def checkpoint(self) -> bytes:
        """Save the state, and clear the log. Returns the harness's saved state."""
        self._is_ahead = True
        rows, index, saved = self.rows, self.index, None
        for number in () if index.archive is None else rows.over_bound("archived", "archive"):
            index.take_out(note := index.by_id[number], "archived", note.reason)
            del index.changed[note]
        try:
            saved = snapshot.save(self.index)
        except StateError as error:
            name = type(self.index.harness.policy).__name__
            warnings.warn(f"{name} will start from the notes each time: {error}.", stacklevel=1)
        self._write_changes()
        rows.set_state(saved)
        rows.trim(index.tasks)
        rows.change_settings(self._described())
        rows.delete("steps")
        name = _CHECKPOINT + uuid.uuid4().hex
        self.last = LoggedCall(self.last.number + 1, self.index.tasks, self.last.notes, name, None)
        rows.insert("steps", [self.last])
        self._calls_since_checkpoint = 0
        return saved[0] if saved else b""

    def start_again(self) -> None:
        """Start the policy again from the notes alone. A checkpoint must follow."""
        self.index = self.change(
            lambda: snapshot.from_notes(self.rows, self.settings, self.width, self.last.tasks)
        )

    def open_archive(self) -> None:
        """Make evicted notes searchable, in every process from now on."""
        if self.index.archive is None:
            self.change(self.index.end_task)
            self._write_changes()
            self.change(lambda: snapshot.open_archive(self.index, self.rows, self.width))
            self.rows.change_settings({"searches_archive": True})
            self.checkpoint()

    def fetch(self, number: int) -> StoredNote:
        note = self.index.by_id.get(number)
        return note or self.rows.notes(self.width, "AND id = ?", number)[number]

    @property
    def width(self) -> int:
        """The length of the vectors, or 0 before the first."""
        self._width = self._width or self.rows.settings().get("width", 0)
        return self._width

    def check_width(self, width: int) -> None:
        if not self.width:
            self.rows.change_settings({"width": width})
        elif width != self.width:
            raise OverwinterError(
                f"the embedder gave a vector of {width} numbers, and those in "
                f"{self.rows.database.name} have {self.width}. If it has changed for good, open "
                "the memory with `reembed=True`."
            )

    def _write_changes(self, but: Mapping[StoredNote, Draft] = {}) -> None:
        changed = self.index.changed
        self._changed += changed
        self.rows.move_notes((n for n in changed if n not in but), self.last.number, time.time())
        changed.clear()

    def _followed(self) -> bool:
        """Replay the other processes' calls. False if RAM must be loaded again instead."""
        if not self._is_stale:
            calls = self.rows.calls(since=self.last.number)
            self._is_stale = True
            is_same_log = calls and calls[0] == self.last
            self._is_stale = not (is_same_log and self._replayed(calls[1:], self.fetch))
        return not self._is_stale

    def _load(self) -> None:
        rows, settings, stored, self._width = self.rows, self.settings, self.rows.settings(), 0
        if stored.get("embedder", settings.embedder) != settings.embedder:
            raise OtherEmbedderError.of(rows.database.name, stored["embedder"])
        if stored.get("embedding", 0) != self._embedding:
            settings.check_vectors(rows)
            self._embedding = stored.get("embedding", 0)
        if not self._is_new and not settings.of_store and "budget" in stored:
            # Those of the latest opening hold, or each call would evict and restore by turns.
            settings = replace(settings, budget=stored["budget"], watch=stored["watch"])
            self.settings = settings
        if self._is_new:
            rows.change_settings({"names": settings.names, "merge": settings.merge})
            given = {name: getattr(settings, name) for name in ("top_k", "archive", "journal")}
            kept = {name: v for name, v in given.items() if v is not None}
            rows.change_settings({n: None if v == math.inf else v for n, v in kept.items()})
        calls = rows.calls(since=0)
        if calls and self._resumed(calls, stored):
            if stored == stored | self._described():
                return
            snapshot.check_pins(self.index, settings.budget, rows)
            self.change(lambda: self.index.change(settings))
        else:
            self.last = calls[-1] if calls else rows.call_from_notes()
            self.start_again()
        self._write_changes()
        self.change(lambda: self._fit_budget(stored.get("budget", math.inf)))
        self._write_changes()
        if stored != stored | self._described():
            self._check_archive()
        self.checkpoint()

    def _fit_budget(self, earlier: float) -> None:
        """A larger budget takes back what lacked room. The end of watching archives the rest."""
        index, settings = self.index, self.settings
        if settings.budget > earlier:
            rest = f"AND {_LACKED_ROOM} {_MOST_USEFUL_FIRST}"
            for number, kind, tokens in self.rows.select(
                "id, kind, tokens", "notes", rest, not settings.of_store
            ):
                if tokens <= index.room - index.harness.memory.tokens:
                    index.take_back(self.fetch(number), kind)
        for note in list(index.by_id.values()):
            if note.state == "spared" and not settings.watch:
                index.remove([note.key], "archived", note.reason)

    def _check_archive(self) -> None:
        """Refuse new settings that would push notes out of the archive, as they may be a slip."""
        moved = len({note for note in self._changed if note.state == "archived"})
        bound = self.rows.bound("archive")
        if moved and self.rows.select("COUNT(*)", "notes", "AND state = 'archived'")[0][0] > bound:
            raise OverwinterError(
                f"{moved:,} notes in {self.rows.database.name} are over the budget of "
                f"{self.settings.budget:,}, and the archive holds {bound:,}. None was moved, since "
                "some would have been deleted. Give a larger `archive` or `budget`."
            )

    def _resumed(self, calls: list[LoggedCall], stored: Mapping[str, Any]) -> bool:
        """Try to resume from the saved state and the log. True if that gives the rows' notes."""
        saved = self.rows.state()
        if saved is None or not calls[0].call.startswith(_CHECKPOINT):
            return False
        budget = stored.get("budget", self.settings.budget)
        as_it_ran = replace(self.settings, budget=budget, watch=bool(stored.get("watch")))
        if budget != self.settings.budget and not snapshot.start_alike(as_it_ran, self.settings):
            return False
        in_ram = f"AND {CURRENT if stored.get('searches_archive') else HERE}"
        here = self.rows.notes(self.width, in_ram)

        def fetch_stored(number: int) -> StoredNote:
            return (
                here.pop(number, None) or self.rows.notes(self.width, "AND id = ?", number)[number]
            )

        try:
            index = self.index = snapshot.load(as_it_ran, *saved, fetch_stored)
        except StateError:
            return False
        self.last, self._calls_since_checkpoint = calls[0], 0
        if not self._replayed(calls[1:], lambda n: index.by_id.get(n) or fetch_stored(n)):
            return False
        in_rows = dict(self.rows.select("id, state", "notes", in_ram))
        return in_rows == {note.id: note.state for note in index.by_id.values()}

    def _replayed(self, calls: list[LoggedCall], fetch: Fetch) -> bool:
        """False if a call has a different effect here, as with a policy that reads a clock."""
        for logged in calls:
            try:
                call = json.loads(logged.call)
                if logged.number != self.last.number + 1:
                    return False
                if self._effect(apply(self.index, call, logged.vector, fetch)) != call["effect"]:
                    return False
            except self.rows.database.failures:
                raise
            except Exception:  # a damaged call, or a policy that fails here
                return False
            self.index.changed.clear()
            self.last = logged
            self._calls_since_checkpoint += 1
        return True

    def _effect(self, result: Any) -> list[object]:
        return [result, sorted([n.id, n.state, n.entry.tokens] for n in self.index.changed)]

    def _described(self) -> dict[str, object]:
        """The settings that a process applies whenever it finds others in the file."""
        described = {name: getattr(self.settings, name) for name in ("budget", "watch", "embedder")}
        return described | {"policy": type(self.index.harness.policy).__name__}
