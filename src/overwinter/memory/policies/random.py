from overwinter.memory.entry import Entry
from overwinter.memory.indexed import IndexedSet
from overwinter.memory.policy import Outcome, Policy, Task


class Random(Policy):
    """Evicts any entry, with equal chance."""

    def start(self) -> None:
        self._keys: IndexedSet[int] = IndexedSet()

    def learn(self, task: Task, outcome: Outcome) -> None:
        for entry in outcome.offers:
            self.store.add(entry)
            self._keys.add(entry.key)
        keys = self._keys.items
        while self.memory.excess:
            key = keys[int(self.rng.random() * len(keys))]
            self._keys.discard(key)
            if victim := self.store.get(key):
                self.memory.drop(victim)

    def on_removed(self, entry: Entry) -> None:
        self._keys.discard(entry.key)
