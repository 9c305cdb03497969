from overwinter.memory.policy import Outcome, Policy, Task


class FirstWritten(Policy):
    """Keeps what was written first, as a file does whose top alone is loaded."""

    def learn(self, task: Task, outcome: Outcome) -> None:
        self.keep_offers(outcome)
        for entry in reversed(list(self.store)) if self.memory.excess else ():
            if self.memory.excess:
                self.memory.drop(entry)
