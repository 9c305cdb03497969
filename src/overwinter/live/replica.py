"""One process's copy of a namespace in RAM, kept in step with the database.

Every call is a transaction that first replays the steps which other processes have added, and
then adds its own. Now and then a checkpoint saves the state and clears the steps.
"""

import json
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
from overwinter.live.notes import Record
from overwinter.live.rows import HERE, Rows, Step, vector_of
from overwinter.live.settings import Settings
from overwinter.live.starting import from_notes, room_beside_pins, start_alike
from overwinter.live.tasks import Tasks
from overwinter.memory.codec import StateError
from overwinter.memory.store import PolicyError

T = TypeVar("T")
_CHECKPOINT = "checkpoint "  # then a random name, which tells apart two copies of one database
_MOST_USEFUL_FIRST = "helps > 0 DESC, used_task DESC, id DESC"


class Replica:
    def __init__(self, rows: Rows, settings: Settings) -> None:
        self.rows, self.settings = rows, settings
        self.is_closed = False
        self.tasks: Tasks
        self.last = Step(0, 0, 0, "", None)
        self.steps_since_checkpoint = 0
        self.evicted: list[str] = []  # the keys that left in the latest transaction
        self.shortened: list[str] = []  # and those that the policy shrank
        self.is_stale = True  # RAM is not to be trusted, and is loaded again
        self._is_ahead = False  # whether RAM has changes that are not committed
        self._width = 0
        self._embedding = -1  # how often the notes had been embedded again, when last checked

    def transact(self, work: Callable[[], T]) -> T:
        """Catch up with other processes, then run `work`. All of it is committed, or none."""

        def in_step() -> T:
            self._catch_up()
            result = work()
            is_due = self.steps_since_checkpoint >= limits.CHECKPOINT_EVERY
            if is_due and self._is_ahead and not self.is_stale:  # never for a read
                self.checkpoint()
            return result

        with self.rows.database.lock:
            if self.is_closed:
                raise OverwinterError(f"{self.rows.database.name} has been closed.")
            self.evicted, self.shortened, self._is_ahead = [], [], False
            try:
                return self.rows.write(in_step)
            except BaseException:
                self.is_stale |= self._is_ahead
                self._width = 0
                raise

    def close(self) -> None:
        """Save the state, if that makes the next opening quicker.

        It never loads. That would put these settings in place of another process's newer ones, and
        a smaller budget would evict its notes.
        """

        def save() -> None:
            if self._followed():
                self.checkpoint()

        with self.rows.database.lock:
            if not self.is_closed and self.steps_since_checkpoint >= limits.WORTH_A_CHECKPOINT:
                with suppress(OverwinterError):  # every call is safe without it
                    self.rows.write(save)
            self.is_closed = True

    def call(
        self, call: Call, vector: bytes | None = None, new: Mapping[int, Record] = {}
    ) -> list[Record]:
        """Make a call in RAM, and log it. `write_changes` must follow."""
        self._is_ahead = True
        call["time"] = time.time()
        found = self._apply(call, vector, lambda number: new.get(number) or self._fetch(number))
        call["effect"] = self._effect(found)
        notes = max([self.last.notes, *new])
        self.last = Step(self.last.number + 1, self.tasks.count, notes, json.dumps(call), vector)
        self.rows.add_step(self.last)
        self.steps_since_checkpoint += 1
        return found

    def write_changes(self, but: Mapping[int, Record] = {}) -> None:
        changed = self.tasks.keeper.changed
        self.evicted += [record.key for record in changed if record.state == "archived"]
        self.shortened += [
            r.key for r in changed if r.state == "held" and r.entry.tokens < r.tokens
        ]
        moved = {record: why for record, why in changed.items() if why or record.id not in but}
        self.rows.move_notes(moved, self.last.number, time.time())
        changed.clear()

    def checkpoint(self) -> bytes:
        """Save the state, and clear the steps. Returns the policy's saved state."""
        self._is_ahead = True
        rows, settings, saved = self.rows, self.settings, None
        try:
            saved = snapshot.save(self.tasks)
        except StateError as error:
            name = type(self.tasks.keeper.harness.policy).__name__
            warnings.warn(f"{name} will start from the notes each time: {error}.", stacklevel=1)
        self.write_changes()
        rows.set_state(saved)
        rows.trim(settings.archive, settings.journal)
        rows.set_settings(rows.settings() | self._described())
        rows.delete("steps")
        name = _CHECKPOINT + uuid.uuid4().hex
        self.last = Step(self.last.number + 1, self.tasks.count, self.last.notes, name, None)
        rows.add_step(self.last)
        self.steps_since_checkpoint = 0
        return saved[0] if saved else b""

    def start_again(self) -> None:
        """Start the policy again from the notes alone."""
        self._is_ahead = True
        count = self.last.tasks
        self.tasks = self._as_policy(
            lambda: from_notes(self.rows, self.settings, self.width, count)
        )
        self.checkpoint()

    @property
    def width(self) -> int:
        """The length of the vectors, or 0 before the first."""
        self._width = self._width or self.rows.settings().get("width", 0)
        return self._width

    def check_width(self, width: int) -> None:
        if not self.width:
            self.rows.set_settings(self.rows.settings() | {"width": width})
        elif width != self.width:
            raise OverwinterError(
                f"the embedder gave a vector of {width} numbers, and those in "
                f"{self.rows.database.name} have {self.width}. If it has changed for good, open "
                "the memory with `reembed=True`."
            )

    def _catch_up(self) -> None:
        if not self._followed():
            self._load()
            self.is_stale = False

    def _followed(self) -> bool:
        """Replay the other processes' steps. False if RAM must be loaded again instead."""
        if not self.is_stale:
            steps = self.rows.steps(since=self.last.number)
            self.is_stale = True
            self.is_stale = not (steps and steps[0] == self.last and self._replayed(steps[1:]))
        return not self.is_stale

    def _load(self) -> None:
        rows, stored, self._width = self.rows, self.rows.settings(), 0
        if stored.get("embedder", self.settings.embedder) != self.settings.embedder:
            raise OtherEmbedderError.of(rows.database.name, stored["embedder"])
        if stored.get("embedding", 0) != self._embedding:
            self.settings.check_vectors(rows)
            self._embedding = stored.get("embedding", 0)
        steps = rows.steps(since=0)
        if not (steps and self._resumed(steps, stored)):
            self.last = steps[-1] if steps else rows.step_from_notes()
            self.start_again()
        elif stored != stored | self._described():
            self._change(stored)
        if stored != stored | {"budget": self.settings.budget, "watch": self.settings.watch}:
            self._check_archive()

    def _change(self, stored: Mapping[str, Any]) -> None:
        """Go on with these settings, in place of the stored ones."""
        room_beside_pins(self.tasks.keeper, self.settings.budget, self.rows)
        if stored.get("budget") != self.settings.budget:
            self._as_policy(self.tasks.end_due)  # so that the latest uses count
            self.write_changes()
        rest = f"AND state = 'spared' ORDER BY {_MOST_USEFUL_FIRST}"
        spared = dict(self.rows.select("id, reason", "notes", rest))
        self._as_policy(lambda: self.tasks.keeper.change(self.settings, spared))
        self.checkpoint()

    def _check_archive(self) -> None:
        """Refuse a new budget that would delete notes for good, since it may be a slip."""
        if 0 < self.settings.archive < len(self.evicted):
            raise OverwinterError(
                f"{len(self.evicted):,} notes in {self.rows.database.name} are over the budget of "
                f"{self.settings.budget:,}, and the archive holds {self.settings.archive:,}. None "
                "was moved. Give a larger `archive` or `budget`."
            )

    def _resumed(self, steps: list[Step], stored: Mapping[str, Any]) -> bool:
        """Try to resume from the saved state and the steps. True if that gives the rows' notes."""
        saved = self.rows.state()
        if saved is None or not steps[0].call.startswith(_CHECKPOINT):
            return False
        here = self.rows.records(self.width, f"AND {HERE}")

        def fetch(number: int) -> Record:
            return here.pop(number, None) or self._fetch(number)

        budget = stored.get("budget", self.settings.budget)
        as_it_ran = replace(self.settings, budget=budget, watch=bool(stored.get("watch")))
        if budget != self.settings.budget and not start_alike(as_it_ran, self.settings):
            return False
        try:
            self.tasks = snapshot.load(as_it_ran, *saved, fetch)
        except StateError:
            return False
        self.last, self.steps_since_checkpoint = steps[0], 0
        if not self._replayed(steps[1:], fetch):
            return False
        records = [*self.tasks.keeper.by_key.values(), *(self.tasks.waiting or ())[:1]]
        in_rows = dict(self.rows.select("id, state", "notes", f"AND {HERE}"))
        return in_rows == {record.id: record.state for record in records}

    def _replayed(self, steps: list[Step], fetch: Callable[[int], Record] | None = None) -> bool:
        """Replay steps.

        False if one has a different effect here, as with a policy that reads a clock.
        """
        for step in steps:
            try:
                call = json.loads(step.call)
                found = self._apply(call, step.vector, fetch or self._fetch)
                if self._effect(found) != call["effect"]:
                    return False
            except (OverwinterError, ValueError, TypeError, LookupError):
                return False
            self.tasks.keeper.changed.clear()
            self.last = step
            self.steps_since_checkpoint += 1
        return True

    def _apply(
        self, call: Call, vector: bytes | None, fetch: Callable[[int], Record]
    ) -> list[Record]:
        query = vector_of(vector) if vector else None
        return self._as_policy(lambda: apply(self.tasks, call, query, fetch))

    def _as_policy(self, work: Callable[[], T]) -> T:
        try:
            return work()
        except Exception as error:
            if isinstance(error, (OverwinterError, *self.rows.database.failures)):
                raise
            cause = error if isinstance(error, PolicyError) else repr(error)
            raise OverwinterError(
                f"the policy failed, and the call was undone: {cause}."
            ) from error

    def _effect(self, found: list[Record]) -> list[object]:
        changes = sorted([r.id, r.state, r.entry.tokens] for r in self.tasks.keeper.changed)
        return [[record.id for record in found], changes]

    def _fetch(self, number: int) -> Record:
        return self.rows.records(self.width, "AND id = ?", number)[number]

    def _described(self) -> dict[str, object]:
        names = "budget", "top_k", "watch", "embedder", "archive", "journal"
        policy = type(self.tasks.keeper.harness.policy).__name__
        return {name: getattr(self.settings, name) for name in names} | {"policy": policy}
