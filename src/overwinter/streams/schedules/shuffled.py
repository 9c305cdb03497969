import numpy as np

from overwinter.arrays import Ints
from overwinter.streams.schedules.cyclic import Cyclic


class Shuffled(Cyclic):
    """The same visits as `cyclic`, in random order."""

    def visits(self, families: int, rng: np.random.Generator) -> Ints:
        return rng.permutation(super().visits(families, rng))
