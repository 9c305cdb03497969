"""Estimate a skill's worth from what became of others with as many needs and as long a silence.

The ranking is hit density (Beckmann, Chen and Cidon, "LHD", NSDI 2018). The estimate is a life
table, as in survival analysis, so it also learns from silences that have not ended yet.
"""

from collections.abc import Collection
from typing import Literal, NamedTuple

import numpy as np

from overwinter.arrays import Floats, Ints

# How a task found a skill that it needed. A task as a whole counts as its worst.
Found = Literal["sound", "stale", "missing"]

# Needs and silences are both grouped by doubling, so the table has no time scale of its own.
_LEVELS, _BANDS = 7, 16
_WIDTHS = 2.0 ** np.arange(_BANDS)
_ONWARD = np.triu(np.ones((_BANDS, _BANDS), dtype=bool))

# Priors, each with its weight in observations. Even odds in every band rank skills as LRU does.
_EVEN_ODDS_WEIGHT = 4
_POOLED_WEIGHT = 8
_STALENESS_WEIGHT = 2
# The prior's factor for each level. A skill that was never needed gets half the others' chance.
_CREDIT = np.array([[0.5]] + [[1.0]] * (_LEVELS - 1))


class History(NamedTuple):
    """When a skill was last needed, and how often. It holds none of the skill's content."""

    needed_at: int
    needs: int

    def cell(self, now: int) -> tuple[int, int]:
        """Its place in the table: a level for its count of needs, and a band for its silence."""
        level, band = self.needs.bit_length(), ((now - self.needed_at) // 2).bit_length()
        return level if level < _LEVELS else _LEVELS - 1, band if band < _BANDS else _BANDS - 1


def bands_of(silences: Ints) -> Ints:
    """As `History.cell` gives them."""
    bands: Ints = np.minimum(np.frexp(silences // 2)[1], _BANDS - 1)
    return bands


class LifeTable:
    """Counts how silences ended, by level and band. Its size is fixed."""

    def __init__(self) -> None:
        self._counts = np.zeros((4, _LEVELS, _BANDS))
        self._sound, self._stale, self._missing, self._forgotten = self._counts
        self._ended = {"sound": self._sound, "stale": self._stale, "missing": self._missing}
        self._tasks = dict.fromkeys(self._ended, 0)
        self._quality = dict.fromkeys(self._ended, 0.0)
        self._worth: list[list[float]] = []
        # Hits per task, by level, by band, and by the band at which the skill would be given up.
        self.rates = np.empty((_LEVELS, _BANDS, _BANDS))
        self.refit([], 0, 1)

    @property
    def ended(self) -> Floats:
        """The silences that have ended in a need, by level and band."""
        return self._sound + self._stale + self._missing

    def worth(self, history: History, now: int) -> float:
        """A skill's expected hits per task that it is kept. Below 0, keeping it does harm."""
        level, band = history.cell(now)
        return self._worth[level][band]

    def count_need(self, history: History, now: int, found: Found) -> None:
        self._ended[found][history.cell(now)] += 1

    def count_forgotten(self, history: History, now: int) -> None:
        self._forgotten[history.cell(now)] += 1

    def count_task(self, found: Collection[Found], quality: float) -> None:
        worst = "stale" if "stale" in found else "missing" if "missing" in found else "sound"
        self._tasks[worst] += 1
        self._quality[worst] += quality

    def refit(self, waiting: Collection[History], now: int, persistence: float) -> None:
        """Recompute the worths.

        `waiting` has the open silences, and `persistence` discounts counts.
        """
        self._counts *= persistence
        chance = self._chance_of_need(waiting, now)
        reached = np.cumprod(1 - chance, axis=1) / (1 - chance)
        gain = reached * chance * (1 - self._stale_share() * (1 + self._harm()))
        time = reached * _WIDTHS * (1 - chance / 2)
        # From each band, the best rate over every band at which the skill could be given up.
        gains, times = ((each[:, np.newaxis] * _ONWARD).cumsum(axis=2) for each in (gain, time))
        self.rates = np.divide(gains, times, out=np.full_like(gains, -np.inf), where=times > 0)
        self._worth = self.rates.max(axis=2).tolist()

    def _chance_of_need(self, waiting: Collection[History], now: int) -> Floats:
        """The hazard: the chance that a silence which reaches a band ends there. One that is
        censored (forgotten, or still going on) counts as half at risk."""
        cells = [level * _BANDS + band for level, band in (each.cell(now) for each in waiting)]
        going_on = np.bincount(cells, minlength=_LEVELS * _BANDS).reshape(_LEVELS, _BANDS)
        cut_short = self._forgotten + going_on
        ended = self.ended
        at_risk = (ended + cut_short)[:, ::-1].cumsum(axis=1)[:, ::-1] - cut_short / 2
        # Shrink each level's hazard towards the pooled hazard, and that towards 0.5.
        pooled = ended[1:].sum(axis=0) + _EVEN_ODDS_WEIGHT / 2
        pooled /= at_risk[1:].sum(axis=0) + _EVEN_ODDS_WEIGHT
        chance: Floats = (ended + _POOLED_WEIGHT * _CREDIT * pooled) / (at_risk + _POOLED_WEIGHT)
        return chance

    def _stale_share(self) -> Floats:
        """The share of needs that found a stale skill, by band, shrunk towards the band before."""
        shares = [0.0]
        for stale, sound in zip(
            self._stale.sum(axis=0).tolist(), self._sound.sum(axis=0).tolist(), strict=True
        ):
            prior = _STALENESS_WEIGHT * shares[-1]
            shares.append((stale + prior) / (stale + sound + _STALENESS_WEIGHT))
        return np.array(shares[1:])

    def _harm(self) -> float:
        """What a stale skill costs beyond having none, as a share of what a sound one gains."""
        if not all(self._tasks.values()):
            return 0
        sound, stale, missing = (self._quality[found] / n for found, n in self._tasks.items())
        return max(missing - stale, 0) / (sound - missing) if sound > missing else 0
