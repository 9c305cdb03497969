from dataclasses import dataclass

import numpy as np

from overwinter.bounds import Count
from overwinter.worlds.regime.timeline import RegimeSchedule, Timeline, lay_out


@dataclass(frozen=True)
class Gradual(RegimeSchedule):
    """A, B, A, with steps of both regimes mixed at each crossing."""

    visit: Count = 150
    crossing: Count = 50

    def __post_init__(self) -> None:
        if self.crossing >= self.visit:
            raise ValueError("`crossing` must be shorter than `visit`")

    def timeline(self, rng: np.random.Generator) -> Timeline:
        return lay_out([0, 1, 0], [self.visit] * 3, rng, self.crossing)
