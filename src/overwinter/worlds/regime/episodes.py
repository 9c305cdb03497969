"""The episodes that a policy holds. The world owns them, and with them the count."""

import math

import numpy as np

from overwinter.arrays import Floats, Ints, Mask, frozen


class Episodes:
    """Read-only columns with a row per episode, oldest first."""

    def __init__(self, budget: int, steps: int, dimensions: int) -> None:
        self.budget = budget
        self.episode_size = dimensions + 2  # in numbers: a context, an action and a reward
        rows = min(budget, steps) + 1
        self._numbers = np.ones((rows, dimensions + 2))  # context, a constant 1, reward
        self._labels = np.zeros((rows, 4), dtype=np.int64)  # step, action, success, bank
        self._count = self._charged = 0

    def __len__(self) -> int:
        return self._count

    @property
    def contexts(self) -> Floats:
        return self._floats(slice(-2))

    @property
    def features(self) -> Floats:
        """The contexts, and a column of ones."""
        return self._floats(slice(-1))

    @property
    def rewards(self) -> Floats:
        return self._floats(-1)

    @property
    def steps(self) -> Ints:
        return self._ints(0)

    @property
    def actions(self) -> Ints:
        return self._ints(1)

    @property
    def successes(self) -> Ints:
        return self._ints(2)

    @property
    def banks(self) -> Ints:
        """The policy's own label for each episode: 0 until it is assigned."""
        return self._ints(3)

    @property
    def used(self) -> int:
        return self._count + self._charged

    @property
    def excess(self) -> int:
        return max(self.used - self.budget, 0)

    def assign(self, rows: int | slice | Mask, bank: int) -> None:
        self._labels[: self._count, 3][rows] = bank

    def drop(self, row: int) -> None:
        row, end = range(self._count)[row], self._count
        self._numbers[row : end - 1] = self._numbers[row + 1 : end]
        self._labels[row : end - 1] = self._labels[row + 1 : end]
        self._count -= 1

    def charge(self, numbers: int) -> None:
        """Declare the size of the policy's fitted models. It replaces the last charge."""
        self._charged = math.ceil(max(numbers, 0) / self.episode_size)

    def _add(self, step: int, context: Floats, action: int, success: bool, reward: float) -> None:
        """For the world alone, so that a policy cannot bring back what it has dropped."""
        self._numbers[self._count, :-2] = context
        self._numbers[self._count, -1] = reward
        self._labels[self._count] = step, action, success, 0
        self._count += 1

    def _floats(self, column: int | slice) -> Floats:
        return frozen(self._numbers[: self._count, column])

    def _ints(self, column: int) -> Ints:
        return frozen(self._labels[: self._count, column])
