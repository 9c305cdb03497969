"""How many seeds a gate needs, from the effects and the spread seen in a pilot run."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from overwinter.arrays import Floats
from overwinter.study.gates import Gate

MOST_SEEDS = 2000
_SEEDS = np.arange(2, MOST_SEEDS + 1)
_CERTAIN = 30.0  # standard errors, beyond which the noncentral t is slow and adds nothing


class Need(NamedTuple):
    seeds: int | None
    reason: str  # why there is no number


def seeds_needed(gate: Gate, rows: pd.DataFrame, alpha: float, power: float) -> Need:
    """The fewest seeds with which all the gate's comparisons pass, with the chance `power`.

    `rows` are its rows of a tests table, and `alpha` is the level of a single comparison. The
    comparisons are taken as independent, which asks for too many seeds rather than too few.
    """
    if rows["difference"].isna().any():
        return Need(None, "it is undefined for some seeds")
    low, high = gate.bounds
    room_below = rows["difference"].to_numpy() - (-math.inf if low is None else low)
    room_above = (math.inf if high is None else high) - rows["difference"].to_numpy()
    outside = np.minimum(room_below, room_above) <= 0
    if (outside & (rows["outcome"] != "PASS").to_numpy(bool)).any():
        return Need(None, "the pilot's figure lies outside what it claims")
    if gate.statistic in ("min", "max"):
        return Need(None, "a bound on every seed only gets harder with more seeds")

    pilot = rows["n"].to_numpy()
    reach = (rows["ci_high"] - rows["difference"]).to_numpy()
    spread = reach * np.sqrt(pilot) / stats.t.ppf(0.975, pilot - 1)
    chance = np.ones(len(_SEEDS))
    for below, above, sd in zip(room_below, room_above, spread, strict=True):
        if sd > 0:
            misses = _miss(below / sd, gate, alpha) + _miss(above / sd, gate, alpha)
            chance *= np.clip(1 - misses, 0, 1)
    if gate.method == "permutation":
        chance[alpha < 0.5**_SEEDS] = 0  # too few sign patterns to reach such a p-value
    enough = _SEEDS[chance >= power]
    return Need(int(enough[0]), "") if len(enough) else Need(None, f"more than {MOST_SEEDS:,}")


def _miss(effect: float, gate: Gate, alpha: float) -> Floats:
    """For each number of seeds, the chance of not clearing a bound `effect` deviations away."""
    shift = effect * np.sqrt(_SEEDS)
    if gate.test == "threshold":
        return np.asarray(stats.norm.sf(shift))
    miss = np.zeros(len(_SEEDS))
    critical = np.asarray(stats.t.isf(alpha, _SEEDS - 1))
    doubtful = shift < _CERTAIN + 10 * critical
    found = stats.nct.cdf(critical[doubtful], _SEEDS[doubtful] - 1, shift[doubtful])
    miss[doubtful] = np.nan_to_num(found)  # it underflows to NaN far out in the tail
    return miss
