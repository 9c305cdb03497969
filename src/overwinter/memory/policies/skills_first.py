from overwinter.memory.policy import Outcome, Policy, Task


class SkillsFirst(Policy):
    """LRU that evicts episodes before any skill."""

    requires = ("kinds",)

    def learn(self, task: Task, outcome: Outcome) -> None:
        self.keep_offers(outcome)
        while self.memory.excess:
            self.memory.drop(self.store.idlest(prefer="episode"))
