"""A base class for policies that keep their own index of notes."""

from abc import abstractmethod
from collections.abc import Sequence

from overwinter.memory.entry import Entry
from overwinter.memory.policy import Outcome, Policy, Task
from overwinter.memory.store import Store


class OneByOne(Policy):
    """Passes each offer to `adopt`, and calls `on_removed` for the policy's own evictions too."""

    distinct: bool  # show different answers

    @abstractmethod
    def _admit(self, entry: Entry) -> None:
        """Add an entry to the store and the index, or decline it. No held note has its key."""

    @abstractmethod
    def _victim(self) -> Entry:
        """The note to evict next."""

    def search_in(self, store: Store, task: Task) -> Sequence[Entry]:
        return store.search_distinct(task.query) if self.distinct else store.search(task.query)

    def learn(self, task: Task, outcome: Outcome) -> None:
        for offer in outcome.offers:
            self.adopt(offer)
        self._make_room()

    def adopt(self, entry: Entry) -> None:
        if replaced := self.store.get(entry.key):
            self._evict(replaced)
        self._admit(entry)
        self._make_room()

    def _make_room(self) -> None:
        while self.memory.excess:
            self._evict(self._victim())

    def _evict(self, entry: Entry) -> None:
        self.memory.drop(entry)
        self.on_removed(entry)
