from dataclasses import dataclass

import numpy as np

from overwinter.arrays import Ints
from overwinter.bounds import Count
from overwinter.streams.stream import GeneratedSchedule, check_length


@dataclass(frozen=True)
class Overlapping(GeneratedSchedule):
    """Each task is from one of `width` families, and that set slides on every `visit` tasks."""

    width: Count = 3
    visit: Count = 25
    cycles: Count = 6

    def order(self, families: int, rng: np.random.Generator) -> Ints:
        tasks = families * self.cycles * self.visit
        check_length(tasks)
        return (np.arange(tasks) // self.visit + rng.integers(self.width, size=tasks)) % families
