from overwinter.memory.entry import Entry
from overwinter.memory.policy import Outcome, Policy, Task
from overwinter.memory.priorities import Priorities


class Lfu(Policy):
    """Evicts what was retrieved least often, and the oldest on a tie."""

    def start(self) -> None:
        self._order = Priorities(self.store)

    def learn(self, task: Task, outcome: Outcome) -> None:
        order = self._order
        for entry in outcome.context:
            order.change(entry, entry.uses, entry.written_at)
        for entry in outcome.offers:
            order.discard(entry)  # any that it replaces
        self.keep_offers(outcome)
        # As in a classical cache, newcomers are let in. With no uses they would always go first.
        while self.memory.excess and (resident := order.pop()):
            self.memory.drop(resident)
        for entry in outcome.offers:
            if entry.held and self.memory.excess:
                self.memory.drop(entry)
            elif entry.held:
                order.add(entry, entry.uses, entry.written_at)

    def on_removed(self, entry: Entry) -> None:
        self._order.discard(entry)
