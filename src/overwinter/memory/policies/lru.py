from overwinter.memory.policy import Outcome, Policy, Task


class Lru(Policy):
    """Evicts what was retrieved longest ago."""

    def learn(self, task: Task, outcome: Outcome) -> None:
        self.keep_offers(outcome)
        while self.memory.excess:
            self.memory.drop(self.store.idlest())
