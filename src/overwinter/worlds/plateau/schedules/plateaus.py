from dataclasses import dataclass

import numpy as np

from overwinter.arrays import Floats
from overwinter.bounds import Count
from overwinter.worlds.plateau.course import Course


@dataclass(frozen=True)
class Plateaus(Course):
    """Each topic in turn, for `length` steps. The first `crossing` of those lead over to it."""

    length: Count = 150
    crossing: Count = 3

    def bases(self, topics: Floats) -> Floats:
        plateau, place = np.divmod(np.arange(self.steps(len(topics))), self.length)
        way = np.minimum((place + 1) / self.crossing, 1)[:, np.newaxis]
        origin, goal = topics[np.maximum(plateau - 1, 0)], topics[plateau]
        # Taken from the goal, so that a context at rest does not move even by rounding.
        bases: Floats = goal + (1 - way) * (origin - goal)
        return bases

    def steps(self, topics: int) -> int:
        return topics * self.length
