from dataclasses import dataclass

import numpy as np

from overwinter.bounds import Count
from overwinter.worlds.regime.timeline import RegimeSchedule, Timeline, lay_out


@dataclass(frozen=True)
class Abrupt(RegimeSchedule):
    """A, then B, then A again."""

    visit: Count = 150

    def timeline(self, rng: np.random.Generator) -> Timeline:
        return lay_out([0, 1, 0], [self.visit] * 3, rng)
