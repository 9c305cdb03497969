"""Bayesian online change detection (Adams and MacKay, 2007), in bounded time and memory."""

import math

import numpy as np

from overwinter.arrays import Floats
from overwinter.signals.gaussians import Covariance, Full, Independent, Prior


class ChangeDetector:
    """A posterior over the run length: how many of the latest signals share a segment.

    The chance of a change before the next signal always equals the hazard, so it says nothing.
    An alarm sounds when runs of at most `recent` signals, begun since the last alarm, hold
    `threshold` of the mass. The `recent` youngest runs are always kept, and `older` others.
    """

    def __init__(
        self,
        dimensions: int,
        prior: Prior | None = None,
        *,
        hazard: float = 0.01,
        covariance: Covariance = "independent",
        recent: int = 10,
        older: int = 16,
        threshold: float = 0.8,
    ) -> None:
        if not (0 < hazard < 1 and 0 < threshold < 1):
            raise ValueError("`hazard` and `threshold` must lie between 0 and 1")
        if min(dimensions, recent, older) < 1:
            raise ValueError("`dimensions`, `recent` and `older` must be at least 1")
        self.dimensions, self.prior, self.recent = dimensions, prior or Prior(), recent
        self.steps = 0
        self.change_probability = 0.0
        self.changed_at = 0  # the likeliest first step, from 0, of the latest alarm's segment
        self._threshold = threshold
        self._log_odds = math.log(hazard / (1 - hazard))
        self._alarmed_at = 0
        model = {"independent": Independent, "full": Full}[covariance]
        self._runs = model(recent + older + 1, dimensions, self.prior)
        self._log_mass = np.full(recent + older + 1, -np.inf)

    def update(self, signal: Floats) -> bool:
        """Take the next signal, and say whether it raises an alarm."""
        row = self._vacate()
        self._runs.reset(row)
        self._log_mass[row] = self._log_odds  # against the others, whose mass sums to 1
        self._log_mass += self._runs.observe(signal)
        self._log_mass -= self._log_mass[self._log_mass.argmax()]  # faster than `max`
        mass = np.exp(self._log_mass)
        total = np.add.reduce(mass)
        self._log_mass -= math.log(total)

        short = self._runs.counts <= min(self.recent, self.steps - self._alarmed_at)
        self.change_probability = float(mass.dot(short) / total)
        self.steps += 1
        if self.change_probability < self._threshold:
            return False
        self.changed_at = self.steps - int(self._runs.counts[(mass * short).argmax()])
        self._alarmed_at = self.steps - 1
        return True

    def posterior(self) -> dict[int, float]:
        """The probability of each run length that is kept."""
        lengths = self._runs.counts[: self.steps].tolist()
        return dict(zip(lengths, np.exp(self._log_mass[: self.steps]).tolist(), strict=True))

    def _vacate(self) -> int:
        """Free a row, by merging the least likely older run into the one nearest in length."""
        if self.steps < len(self._log_mass):
            return self.steps
        lengths, log_mass = self._runs.counts, self._log_mass
        young = lengths < self.recent
        row = int(np.where(young, np.inf, log_mass).argmin())
        distances = np.abs(lengths - lengths.item(row))
        distances[young] = distances[row] = self.steps + 1  # further than any other
        heir = distances.argmin()
        log_mass[heir] += math.log1p(math.exp(log_mass[row] - log_mass[heir]))
        return row
