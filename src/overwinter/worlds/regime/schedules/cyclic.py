from dataclasses import dataclass
from typing import Annotated

import numpy as np
from annotated_types import Ge, Le

from overwinter.bounds import Count
from overwinter.worlds.regime.timeline import RegimeSchedule, Timeline, lay_out


@dataclass(frozen=True)
class Cyclic(RegimeSchedule):
    """Regimes take turns, in a fixed order."""

    regimes: Annotated[int, Ge(2), Le(100)] = 3
    visit: Count = 100
    cycles: Annotated[int, Ge(1), Le(10_000)] = 2

    def timeline(self, rng: np.random.Generator) -> Timeline:
        order = list(range(self.regimes)) * self.cycles
        return lay_out(order, [self.visit] * len(order), rng)
