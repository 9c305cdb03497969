from dataclasses import dataclass

import numpy as np

from overwinter.arrays import Ints
from overwinter.bounds import Count
from overwinter.streams.stream import GeneratedSchedule, check_length


@dataclass(frozen=True)
class Cyclic(GeneratedSchedule):
    """Families take turns, in a fixed order. This is the worst case for LRU."""

    visit: Count = 25
    cycles: Count = 6

    def order(self, families: int, rng: np.random.Generator) -> Ints:
        check_length(families * self.cycles * self.visit)
        return np.repeat(self.visits(families, rng), self.visit)

    def visits(self, families: int, rng: np.random.Generator) -> Ints:
        return np.tile(np.arange(families), self.cycles)
