"""Figures that only a set of episodes has. Each takes a row per seed, and a column per metric."""

import numpy as np

from overwinter.arrays import Floats


def official_score(unlocked: Floats) -> float:
    """The geometric mean of the achievements' success rates, in percent, each offset by 1."""
    return float(np.expm1(np.log1p(100 * unlocked.mean(axis=0)).mean()))


def deviation(values: Floats) -> float:
    return float(values.std(ddof=1)) if len(values) > 1 else np.nan
