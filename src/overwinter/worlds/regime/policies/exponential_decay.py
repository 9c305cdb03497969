from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from overwinter.bounds import Positive
from overwinter.worlds.regime.policy import BanditPolicy, Feedback, Recall, Situation


@dataclass
class ExponentialDecay(BanditPolicy):
    """An episode's weight halves every `half_life` steps. The oldest is evicted."""

    half_life: Positive = 44

    def recall(self, situation: Situation) -> Sequence[Recall]:
        return [Recall(np.exp2((self.memory.steps - situation.now) / self.half_life))]

    def learn(self, situation: Situation, feedback: Feedback) -> None:
        if self.memory.excess:
            self.memory.drop(0)
