from dataclasses import dataclass

from overwinter.bounds import Count
from overwinter.worlds.regime.policy import BanditPolicy, Feedback, Situation


@dataclass
class SlidingWindow(BanditPolicy):
    """Keeps the latest episodes only."""

    window: Count = 60

    def learn(self, situation: Situation, feedback: Feedback) -> None:
        if self.memory.excess or len(self.memory) > self.window:
            self.memory.drop(0)
