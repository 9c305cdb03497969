from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import ClassVar

from overwinter.memory.entry import Entry
from overwinter.memory.policy import Outcome, Policy, Task
from overwinter.memory.priorities import Priorities, Priority
from overwinter.memory.store import Store


@dataclass
class HelpedLru(Policy):
    """Evicts what helped longest ago. Told only of a success, it credits the first note shown."""

    after_success: bool = True  # off: keep no note from a task that went perfectly
    distinct: bool = False  # on: read the answers, and show different ones

    requires: ClassVar[Collection[str]] = ("helped",)

    def start(self) -> None:
        self._order = Priorities(self.store)
        self._uses: dict[int, int] = {}  # by key. Being written is the first.

    def priority(self, entry: Entry, uses: int, now: int) -> Priority:
        """The priority of an entry that has just been used or written. The lowest is evicted."""
        return (now,)

    def used(self, outcome: Outcome) -> Sequence[Entry]:
        if outcome.helped is not None:
            return outcome.helped
        return outcome.context[:1] if outcome.quality > 0.5 else []

    def search_in(self, store: Store, task: Task) -> Sequence[Entry]:
        return store.search_distinct(task.query) if self.distinct else store.search(task.query)

    def learn(self, task: Task, outcome: Outcome) -> None:
        for entry in self.used(outcome):
            self._uses[entry.key] += 1
            self._order.change(entry, *self.priority(entry, self._uses[entry.key], task.now))
        self._keep(outcome.offers if self.after_success or outcome.quality < 1 else [], task.now)

    def adopt(self, entry: Entry) -> None:
        self._keep([entry], entry.used_at)

    def on_removed(self, entry: Entry) -> None:
        self._order.discard(entry)
        del self._uses[entry.key]

    def _keep(self, entries: Sequence[Entry], now: int) -> None:
        for entry in entries:
            self.store.add(entry)
            uses = self._uses.setdefault(entry.key, 1)
            self._order.add(entry, *self.priority(entry, uses, now))
        while self.memory.excess and (lowest := self._order.pop()):
            self.memory.drop(lowest)
            del self._uses[lowest.key]
