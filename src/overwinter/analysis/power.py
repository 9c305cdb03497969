"""How many seeds a gate needs, from the effects and the spread seen in a pilot run."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from overwinter.analysis.gates import COARSE, CONSTANT
from overwinter.arrays import Floats
from overwinter.study.gates import Gate

MOST_SEEDS = 2000
_SEEDS = np.arange(2, MOST_SEEDS + 1)
_CERTAIN = 30.0  # standard errors, beyond which the noncentral t is slow and adds nothing


class SeedsNeeded(NamedTuple):
    seeds: int | None
    reason: str  # why there is no number


def seeds_needed(gate: Gate, rows: pd.DataFrame, alpha: float, power: float) -> SeedsNeeded:
    """The fewest seeds with which all the gate's comparisons pass, with the chance `power`.

    `rows` are its rows of a tests table, and `alpha` is the level of a single comparison. The
    comparisons are taken as independent, which asks for too many seeds rather than too few.
    """
    if rows["difference"].isna().any():
        return SeedsNeeded(None, "it is undefined for some seeds")
    low, high = gate.bounds
    room_below = rows["difference"].to_numpy() - (-math.inf if low is None else low)
    room_above = (math.inf if high is None else high) - rows["difference"].to_numpy()
    outside = np.minimum(room_below, room_above) <= 0
    if (outside & (rows["outcome"] != "PASS").to_numpy(bool)).any():
        return SeedsNeeded(None, "the pilot's figure lies outside what it claims")
    if gate.statistic in ("min", "max"):
        return SeedsNeeded(None, "a bound on every seed only gets harder with more seeds")

    spread = (rows["se"] * np.sqrt(rows["n"])).to_numpy()
    chance = np.ones(len(_SEEDS))
    for below, above, sd, note in zip(room_below, room_above, spread, rows["note"], strict=True):
        effects = [room / sd if sd > 0 else math.inf for room in (below, above)]
        passes = np.clip(1 - sum(_miss(effect, gate, alpha) for effect in effects), 0, 1)
        if note.startswith((CONSTANT, COARSE)):
            passes = np.minimum(passes, _enough_agree(min(effects), alpha))
        chance *= passes
    if gate.test != "threshold":
        has_floor = (_SEEDS == 2) | (gate.method == "permutation")
        chance[has_floor & (alpha < 0.5**_SEEDS)] = 0
    enough = _SEEDS[chance >= power]
    return (
        SeedsNeeded(int(enough[0]), "")
        if len(enough)
        else SeedsNeeded(None, f"more than {MOST_SEEDS:,}")
    )


def _enough_agree(effect: float, alpha: float) -> Floats:
    """For each number of seeds, the chance that k of them lie within the claim, with 2^-k <= alpha.

    A seed's own chance is Cantelli's bound, which is exact where the other seeds tie on the margin.
    """
    agrees = 1 - 1 / (1 + effect**2)
    return np.asarray(stats.binom.sf(math.ceil(-math.log2(alpha)) - 1, _SEEDS, agrees))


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
