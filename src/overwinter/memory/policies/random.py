from overwinter.memory.policy import Outcome, Policy, Task


class Random(Policy):
    """Evicts any entry, with equal chance."""

    def learn(self, task: Task, outcome: Outcome) -> None:
        self.keep_offers(outcome)
        while self.memory.excess:
            entries = list(self.store)
            self.memory.drop(entries[int(self.rng.random() * len(entries))])
