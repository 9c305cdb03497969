"""The episodes that a policy holds. The world owns them, so that it can enforce the budget."""

import math
from collections.abc import Callable

import numpy as np

from overwinter.arrays import Floats, Ints, Mask, frozen


class Episodes:
    """A bandit policy's episodes, as read-only columns with a row for each, oldest first."""

    def __init__(self, budget: int, steps: int, dimensions: int) -> None:
        self.budget = budget
        self.episode_size = dimensions + 2  # in numbers: a context, an action and a reward
        rows = min(budget, steps) + 1
        # Stored by column, which makes arithmetic on all the episodes faster.
        self._numbers = np.ones((rows, dimensions + 2), order="F")  # context, a constant 1, reward
        self._labels = np.zeros((rows, 4), np.int64, order="F")  # step, action, success, bank
        self._count = self._charged = 0
        # The learner's hook. It gets an episode's step, action and features.
        self._on_drop: Callable[[int, int, Floats], None] | None = None

    def __len__(self) -> int:
        return self._count

    @property
    def contexts(self) -> Floats:
        """What the learner saw: the embedding, and then the schema's fingerprint."""
        return frozen(self._floats(slice(-2)).copy(order="C"))

    @property
    def features(self) -> Floats:
        """The contexts, and a column of ones."""
        return frozen(self._floats(slice(-1)).copy(order="C"))

    @property
    def rewards(self) -> Floats:
        """Each episode's success, less the cost of its action."""
        return self._floats(-1)

    @property
    def steps(self) -> Ints:
        """The step at which each episode happened."""
        return self._ints(0)

    @property
    def actions(self) -> Ints:
        """The action that was taken."""
        return self._ints(1)

    @property
    def successes(self) -> Ints:
        """Whether it succeeded, as 1 or 0."""
        return self._ints(2)

    @property
    def banks(self) -> Ints:
        """The policy's own label for each episode: 0 until it is assigned."""
        return self._ints(3)

    @property
    def used(self) -> int:
        """The episodes held, plus those charged for by `charge`."""
        return self._count + self._charged

    @property
    def excess(self) -> int:
        """How many episodes must go before the step ends, or 0."""
        excess = self._count + self._charged - self.budget
        return excess if excess > 0 else 0

    def assign(self, rows: int | slice | Mask, bank: int) -> None:
        """Put the episodes at `rows` into a `bank`."""
        self._labels[: self._count, 3][rows] = bank

    def drop(self, row: int) -> None:
        """Forget the episode at `row` for good."""
        row, end = range(self._count)[row], self._count
        if self._on_drop:
            step, action = self._labels[row, :2].tolist()
            self._on_drop(step, action, self._numbers[row, :-1])
        self._numbers[row : end - 1] = self._numbers[row + 1 : end]
        self._labels[row : end - 1] = self._labels[row + 1 : end]
        self._count -= 1

    def charge(self, numbers: int) -> None:
        """Charge the budget for fitted models of so many `numbers`. It replaces the last charge."""
        self._charged = math.ceil(max(numbers, 0) / self.episode_size)

    def _add(self, step: int, context: Floats, action: int, success: bool, reward: float) -> None:
        """Add an episode. Only the world may, so that a policy cannot bring back a dropped one."""
        self._numbers[self._count, :-2] = context
        self._numbers[self._count, -1] = reward
        self._labels[self._count] = step, action, success, 0
        self._count += 1

    def _features(self) -> Floats:
        """For the learner: `features`, with no copy."""
        return self._numbers[: self._count, :-1]

    def _floats(self, column: int | slice) -> Floats:
        return frozen(self._numbers[: self._count, column])

    def _ints(self, column: int) -> Ints:
        return frozen(self._labels[: self._count, column])
