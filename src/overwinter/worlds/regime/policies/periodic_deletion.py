from dataclasses import dataclass
from typing import Annotated

from annotated_types import Ge

from overwinter.bounds import Count
from overwinter.worlds.regime.policy import BanditPolicy, Feedback, Situation


@dataclass
class PeriodicDeletion(BanditPolicy):
    """Every `period` steps, deletes all but the latest `spared` episodes."""

    period: Count = 170
    spared: Annotated[int, Ge(0)] = 70

    def learn(self, situation: Situation, feedback: Feedback) -> None:
        is_due = (situation.now + 1) % self.period == 0
        while self.memory.excess or (is_due and len(self.memory) > self.spared):
            self.memory.drop(0)
