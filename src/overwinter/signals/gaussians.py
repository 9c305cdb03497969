"""Gaussians of unknown mean and spread, under conjugate priors, so that predictions are Student-t.

The formulas are those of Murphy, "Conjugate Bayesian analysis of the Gaussian distribution".
A prediction is computed as the ratio of two marginal likelihoods.
"""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import gammaln

from overwinter.arrays import Floats

Covariance = Literal["independent", "full"]


class Moments:
    """The count, the mean and the summed squared deviations of the signals added so far."""

    def __init__(self, dimensions: int) -> None:
        self.count = 0
        self.mean = np.zeros(dimensions)
        self.squares = np.zeros(dimensions)

    def add(self, signal: Floats) -> None:
        self.count += 1
        gap = signal - self.mean
        self.mean += gap / self.count
        self.squares += gap * (signal - self.mean)

    def absorb(self, other: "Moments") -> None:
        if not other.count:
            return
        gap, share = other.mean - self.mean, other.count / (self.count + other.count)
        self.squares += other.squares + gap**2 * self.count * share
        self.mean += gap * share
        self.count += other.count


@dataclass(frozen=True, eq=False)
class Prior:
    """Normal-Inverse-Gamma. The defaults suit z-scored data.

    Within a segment, a dimension's variance is expected near `beta / alpha`, as firmly as if
    `2 * alpha` signals had shown it. Segments' means lie around `mean`, with that variance
    divided by `kappa`. `mean`, `beta` and `floor` may have a value per dimension.
    """

    mean: float | Floats = 0.0
    kappa: float = 1.0
    alpha: float = 1.0
    beta: float | Floats = 1.0
    # A variance added to every signal. Without it, a dimension that never moves is predicted
    # ever more sharply by the oldest run, and hides changes in the other dimensions.
    floor: float | Floats = 0.0

    def __post_init__(self) -> None:
        if min(self.kappa, self.alpha, np.min(self.beta)) <= 0 or np.min(self.floor) < 0:
            raise ValueError("`kappa`, `alpha` and `beta` must be above 0, and `floor` at least 0")

    def after(self, seen: Moments) -> "Prior":
        kappa, gap = self.kappa + seen.count, seen.mean - self.mean
        squares = seen.squares + seen.count * (self.floor + gap**2 * self.kappa / kappa)
        mean = self.mean + gap * seen.count / kappa
        return Prior(mean, kappa, self.alpha + seen.count / 2, self.beta + squares / 2, self.floor)

    def loosened(self, signals: float) -> "Prior":
        """The same prior, with its strength capped at this many signals."""
        alpha = min(self.alpha, signals / 2)
        beta = self.beta * alpha / self.alpha
        return Prior(self.mean, min(self.kappa, signals), alpha, beta, self.floor)

    def log_evidence(self, seen: Moments, dimensions: slice = slice(None)) -> float:
        """The log density of those signals together, with independent dimensions."""
        later = self.after(seen)
        each = (
            self.alpha * np.log(self.beta)
            - later.alpha * np.log(later.beta)
            + (math.lgamma(later.alpha) - math.lgamma(self.alpha))
            + (math.log(self.kappa / later.kappa) - seen.count * math.log(2 * math.pi)) / 2
        )
        return float(np.add.reduce(each[dimensions]))


class Independent:
    """Rows of posteriors that all see each signal. A step costs rows * dimensions."""

    def __init__(self, rows: int, dimensions: int, prior: Prior) -> None:
        self._prior, self._dimensions = prior, dimensions
        self._first_scatter = self._diagonal(2 * prior.beta * np.ones(dimensions))
        self._floor = self._diagonal(prior.floor * np.ones(dimensions))
        self.counts = np.zeros(rows, dtype=np.int64)
        self._means = np.full((rows, dimensions), prior.mean, dtype=float)
        self._scatters = np.stack([self._first_scatter] * rows)
        self._log_dets = self._log_det()
        self._first_log_det = self._log_dets[0]

    def reset(self, row: int) -> None:
        self.counts[row] = 0
        self._means[row] = self._prior.mean
        self._scatters[row] = self._first_scatter
        self._log_dets[row] = self._first_log_det

    def observe(self, signal: Floats) -> Floats:
        """Return each row's log density for `signal`, and then update the rows with it."""
        kappas = self.counts + float(self._prior.kappa)
        gains = 1 / (kappas + 1)
        kept = kappas * gains
        log_gammas, powers = self._normalisers(self.counts * 0.5 + self._prior.alpha)
        log_scales = self._dimensions * np.log(kept / math.pi)
        gaps = signal - self._means
        self._scatters += self._outer(gaps * kept[:, np.newaxis], gaps)
        self._scatters += self._floor
        self._means += gaps * gains[:, np.newaxis]
        self.counts += 1
        before, self._log_dets = self._log_dets, self._log_det()
        densities: Floats = (
            log_gammas + powers * (before - self._log_dets) + 0.5 * (log_scales - self._log_dets)
        )
        return densities

    def _diagonal(self, variances: Floats) -> Floats:
        return variances

    def _outer(self, left: Floats, right: Floats) -> Floats:
        return left * right

    def _log_det(self) -> Floats:
        log_dets: Floats = np.add.reduce(np.log(self._scatters), axis=1)
        return log_dets

    def _normalisers(self, alphas: Floats) -> tuple[Floats, Floats]:
        return self._dimensions * (gammaln(alphas + 0.5) - gammaln(alphas)), alphas


class Full(Independent):
    """Normal-Inverse-Wishart, with the same marginals. A step costs rows * dimensions cubed."""

    def _diagonal(self, variances: Floats) -> Floats:
        return np.diag(variances)

    def _outer(self, left: Floats, right: Floats) -> Floats:
        return left[:, :, np.newaxis] * right[:, np.newaxis, :]

    def _log_det(self) -> Floats:
        log_dets: Floats = np.linalg.slogdet(self._scatters).logabsdet
        return log_dets

    def _normalisers(self, alphas: Floats) -> tuple[Floats, Floats]:
        raised = alphas + self._dimensions / 2
        return gammaln(raised) - gammaln(alphas), raised - 0.5
