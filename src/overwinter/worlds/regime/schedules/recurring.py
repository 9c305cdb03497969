from dataclasses import dataclass
from typing import Annotated

import numpy as np
from annotated_types import Ge, Le

from overwinter.bounds import Count
from overwinter.worlds.regime.timeline import RegimeSchedule, Timeline, lay_out


@dataclass(frozen=True)
class Recurring(RegimeSchedule):
    """Each visit goes to any other regime, and lasts from half to one and a half `visit`s."""

    regimes: Annotated[int, Ge(2), Le(100)] = 4
    visit: Count = 100
    visits: Annotated[int, Ge(2), Le(100_000)] = 8

    def timeline(self, rng: np.random.Generator) -> Timeline:
        order = np.cumsum([0, *rng.integers(1, self.regimes, self.visits - 1)]) % self.regimes
        lengths = np.ceil(self.visit * rng.uniform(0.5, 1.5, self.visits)).astype(int)
        return lay_out(order.tolist(), lengths.tolist(), rng)
