"""Tests and intervals for one sample, which is usually a difference between arms, seed by seed."""

from typing import Literal, NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit  # scipy.stats takes over a second to import

from overwinter.arrays import Floats

Method = Literal["t", "permutation"]
Test = Literal["greater", "less", "equivalent"]

_ROUNDING = 1e-11  # relative to the size of the values that were subtracted
_RESAMPLES = 2**17 - 1  # the sign-flip test is exact up to 16 seeds


class Evidence(NamedTuple):
    p: float
    p_opposite: float  # for the claim's contradiction
    constant: bool = False


def half_width(se: Floats, n: Floats) -> Floats:
    """Of a 95% t interval. NaN for fewer than two values."""
    width: Floats = stdtrit(n - 1, 0.975) * se
    return width


def interval(values: Floats) -> tuple[float, float]:
    reach = half_width(values.std(ddof=1) / np.sqrt(len(values)), np.array(len(values)))
    return float(values.mean() - reach), float(values.mean() + reach)


def tolerance(*samples: Floats) -> float:
    """The most that rounding could have moved a difference between these samples."""
    return _ROUNDING * max(float(np.abs(sample).max()) for sample in samples)


def weigh(d: Floats, test: Test, margin: float, method: Method, rounding: float) -> Evidence:
    """The evidence for a claim about the mean of `d`, and for its opposite."""
    if np.ptp(d) <= rounding:
        holds = _holds(float(d.mean()), test, margin, rounding)
        return Evidence(p=float(not holds), p_opposite=float(holds), constant=True)

    def above(sample: Floats, bound: float) -> float:
        return _p_greater(sample - bound, method, rounding)

    if test == "greater":
        return Evidence(above(d, margin), above(-d, -margin))
    if test == "less":
        return Evidence(above(-d, -margin), above(d, margin))
    outward = d if d.mean() >= 0 else -d
    # A true mean on one margin can also give a sample beyond the other, so both tails count.
    beyond = min(1.0, above(outward, margin) + above(outward, -margin))
    return Evidence(max(above(d, -margin), above(-d, -margin)), beyond)


def holm(p: Floats) -> Floats:
    """Holm's adjustment. A NaN stays NaN, and still counts in the size of the family."""
    order = np.argsort(p, kind="stable")  # NaN sorts last
    scaled = p[order] * np.arange(len(p), 0, -1)
    adjusted = np.empty(len(p))
    adjusted[order] = np.minimum(np.maximum.accumulate(scaled), 1.0)
    return adjusted


def _holds(difference: float, test: Test, margin: float, rounding: float) -> bool:
    room = {
        "greater": difference - margin,
        "less": margin - difference,
        "equivalent": margin - abs(difference),
    }
    return room[test] > rounding


def _p_greater(sample: Floats, method: Method, rounding: float) -> float:
    """For the claim that the mean is above 0."""
    if method == "t":
        t = sample.mean() / (sample.std(ddof=1) / np.sqrt(len(sample)))
        return float(stdtr(len(sample) - 1, -t))
    from scipy.stats import permutation_test

    result = permutation_test(
        (np.where(np.abs(sample) <= rounding, 0.0, sample),),
        np.sum,
        permutation_type="samples",
        vectorized=True,
        n_resamples=_RESAMPLES,
        batch=8192,
        alternative="greater",
        rng=np.random.default_rng(0),
    )
    return float(result.pvalue)
