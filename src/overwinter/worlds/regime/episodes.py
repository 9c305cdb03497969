"""The episodes that a policy holds. The world owns them, so that it can enforce the budget."""

import math
from collections.abc import Callable

import numpy as np

from overwinter.arrays import Floats, Ints, Mask, frozen


class EpisodeTable:
    """The world's side of `episodes`. A policy cannot add one, or bring back a dropped one."""

    def __init__(self, budget: int, steps: int, dimensions: int) -> None:
        rows = min(budget, steps) + 1
        # Stored by column, which makes arithmetic on all the episodes faster.
        self.numbers = np.ones((rows, dimensions + 2), order="F")  # context, a constant 1, reward
        self.labels = np.zeros((rows, 4), np.int64, order="F")  # step, action, success, bank
        self.count = 0
        # The learner's hook. It gets an episode's step, action and features.
        self.on_drop: Callable[[int, int, Floats], None] | None = None
        self.episodes = Episodes(self, budget)

    def add(self, step: int, context: Floats, action: int, success: bool, reward: float) -> None:
        self.numbers[self.count, :-2] = context
        self.numbers[self.count, -1] = reward
        self.labels[self.count] = step, action, success, 0
        self.count += 1

    def drop(self, row: int) -> None:
        row, end = range(self.count)[row], self.count
        if self.on_drop:
            step, action = self.labels[row, :2].tolist()
            self.on_drop(step, action, self.numbers[row, :-1])
        self.numbers[row : end - 1] = self.numbers[row + 1 : end]
        self.labels[row : end - 1] = self.labels[row + 1 : end]
        self.count -= 1


class Episodes:
    """A bandit policy's episodes, as read-only columns with a row for each, oldest first."""

    def __init__(self, table: EpisodeTable, budget: int) -> None:
        self._table, self.budget = table, budget
        self.episode_size: int = table.numbers.shape[1]  # a context, an action and a reward
        self._charged = 0

    def __len__(self) -> int:
        return self._table.count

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
        return self._table.count + self._charged

    @property
    def excess(self) -> int:
        """How many episodes must go before the step ends, or 0."""
        return max(self.used - self.budget, 0)

    def assign(self, rows: int | slice | Mask, bank: int) -> None:
        """Put the episodes at `rows` into a `bank`."""
        self._table.labels[: self._table.count, 3][rows] = bank

    def drop(self, row: int) -> None:
        """Forget the episode at `row` for good."""
        self._table.drop(row)

    def charge(self, numbers: int) -> None:
        """Charge the budget for fitted models of so many `numbers`. It replaces the last charge."""
        self._charged = math.ceil(max(numbers, 0) / self.episode_size)

    def _floats(self, column: int | slice) -> Floats:
        return frozen(self._table.numbers[: self._table.count, column])

    def _ints(self, column: int) -> Ints:
        return frozen(self._table.labels[: self._table.count, column])
