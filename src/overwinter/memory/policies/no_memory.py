from overwinter.memory.policy import Outcome, Policy, Task


class NoMemory(Policy):
    """Keeps nothing, as a baseline."""

    def learn(self, task: Task, outcome: Outcome) -> None:
        """Let every offer go."""
