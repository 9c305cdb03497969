from overwinter.memory.entry import Entry
from overwinter.memory.policy import Outcome, Policy, Task
from overwinter.memory.priorities import Priorities


class Fifo(Policy):
    """Evicts what was written first."""

    def start(self) -> None:
        self._order = Priorities(self.store)

    def learn(self, task: Task, outcome: Outcome) -> None:
        for entry in outcome.offers:
            self.store.add(entry)
            self._order.add(entry, entry.written_at)
        while self.memory.excess and (oldest := self._order.pop()):
            self.memory.drop(oldest)

    def on_removed(self, entry: Entry) -> None:
        self._order.discard(entry)
