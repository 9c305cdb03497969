"""Learn what fading traces cannot say: that some silences end on time, or leave a note outdated."""

import math
from collections.abc import Iterable

import numpy as np

from overwinter.arrays import Floats, Ints, Mask
from overwinter.memory.policies.perennial.life_table import History, LifeTable, bands_of

_REVIEW = 4  # tasks between refits, as a multiple of the root of the notes held
_EVIDENCE_LIFE = 32  # the counts fade to 1/e in this many tasks for each open silence
_CLEAR_RISE = 2.5  # times the rate at a shorter silence. Chance alone gives smaller rises.
_LEAST_RETURNS = 4  # after a silence of one length, below which its rate is mostly the prior
_LONG = slice(4, None)  # the bands from 16 tasks. A shorter silence is the agent's own rhythm.
_WEIGHT = 8  # beside the traces, which would evict each note just before its turn


class Returns:
    """`perennial`'s life table, with all the notes that were ever needed on one level."""

    def __init__(self) -> None:
        self.table, self._refitted_at = LifeTable(), 0
        self._ahead, self._harms = np.zeros(len(self.table.rates[1])), np.zeros(0, bool)

    def is_due(self, now: int, notes: int) -> bool:
        return now - self._refitted_at > _REVIEW * math.sqrt(notes)

    def refit(self, needed_at: Iterable[int], now: int) -> None:
        """`needed_at` has the times at which the open silences began."""
        waiting = list(map(silent_since, needed_at))
        life = _EVIDENCE_LIFE * (len(waiting) + 1)
        self.table.refit(waiting, now, persistence=math.exp((self._refitted_at - now) / life))
        self._refitted_at, rates = now, self.table.rates[1]
        worths = rates.max(axis=1)
        # It is 0 if the rate only falls with silence, as it does on most work.
        present = rates.diagonal()[_LONG].clip(0)
        rises = present - _CLEAR_RISE * np.minimum.accumulate(present)
        rise = rises.max(initial=0, where=self.table.ended[1, _LONG] >= _LEAST_RETURNS)
        self._ahead, self._harms = _WEIGHT * worths.clip(0, rise), worths < 0

    def ahead(self, silences: Ints) -> Floats:
        """What to add to the forecasts of notes that have been silent for so long."""
        return self._ahead[bands_of(silences)]

    def harms(self, silences: Ints) -> Mask:
        """Whether a note that has been silent for so long does more harm than good."""
        return self._harms[bands_of(silences)]


def silent_since(needed_at: int) -> History:
    return History(needed_at, 1)
