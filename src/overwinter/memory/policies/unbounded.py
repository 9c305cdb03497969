from overwinter.memory.policy import Outcome, Policy, Task


class Unbounded(Policy):
    """Keeps everything."""

    privilege = "no budget"

    def learn(self, task: Task, outcome: Outcome) -> None:
        self.keep_offers(outcome)
