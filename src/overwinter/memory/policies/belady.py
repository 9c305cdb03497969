from overwinter.memory.entry import Entry
from overwinter.memory.policy import Outcome, Policy, Task
from overwinter.memory.priorities import Priorities


class Belady(Policy):
    """Evicts what is next needed furthest ahead, which may be the entry just offered."""

    privilege = "truth"
    requires = ("stable_keys",)

    def start(self) -> None:
        self._order = Priorities(self.store)

    def learn(self, task: Task, outcome: Outcome) -> None:
        self.keep_offers(outcome)
        for key in (*self.truth.needs(task.now), *(entry.key for entry in outcome.offers)):
            if entry := self.store.get(key):
                self._order.put(entry, -self.truth.next_need(key, task.now))
        while self.memory.excess and (furthest := self._order.pop()):
            self.memory.drop(furthest)

    def on_removed(self, entry: Entry) -> None:
        self._order.discard(entry)
