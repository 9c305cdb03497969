from dataclasses import dataclass

import numpy as np

from overwinter.arrays import Ints
from overwinter.bounds import Count, NonNegative
from overwinter.streams.stream import GeneratedSchedule, check_length


@dataclass(frozen=True)
class Zipf(GeneratedSchedule):
    """A few busy families and many rare ones: a visit goes to rank r with weight r^-exponent."""

    exponent: NonNegative = 1.2
    visit: Count = 5
    visits: Count = 360

    def order(self, families: int, rng: np.random.Generator) -> Ints:
        check_length(self.visits * self.visit)
        weights = np.arange(1.0, families + 1) ** -self.exponent
        return np.repeat(rng.choice(families, self.visits, p=weights / weights.sum()), self.visit)
