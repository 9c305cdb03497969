"""A log's returns, and what is missing when they are too few to decide on."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from overwinter.arrays import Floats, Ints, Mask
from overwinter.errors import OverwinterError
from overwinter.report.quantities import counted
from overwinter.streams.silence import UNITS, Dormancy, ends_dormancy, silent_days

LEAST_RETURNS = 20  # even if all of them are kept, a share of 83% is still likely enough
LEAST_LATER = 10  # in the later part of a log
_SUGGESTED = 2 * LEAST_RETURNS  # not every return can be measured
_SHORTEST = 3  # tasks; a shorter silence is no dormancy


@dataclass(frozen=True, eq=False)
class Returns:
    """Arrays have an item for each task."""

    silence: Ints  # in tasks, or -1 where nothing came before
    day: Floats
    dormancy: Dormancy
    has_days: bool  # the log has times, or the user gave its pace
    is_cut: bool  # by `last`

    def __post_init__(self) -> None:
        if isinstance(self.dormancy, str) and not self.has_days:
            raise OverwinterError(
                f"--dormancy {self.dormancy} is a time, and the log has no times. Name them with "
                "--time-column, or give the log's pace with --tasks-per-day."
            )

    @cached_property
    def mask(self) -> Mask:
        return ends_dormancy(self.silence, self.day, self.dormancy)

    @property
    def count(self) -> int:
        return int(self.mask.sum())

    @property
    def later_from(self) -> int:
        """The first task of the log's last third."""
        return -(-2 * len(self.day) // 3)

    @property
    def threshold(self) -> str:
        if isinstance(self.dormancy, str):
            number, unit = float(self.dormancy[:-1]), UNITS[self.dormancy[-1]][0]
            return f"{number:,g} {unit}{'' if number == 1 else 's'}"
        return counted(self.dormancy, "task")

    def what_is_missing(self, usable: int, which: str) -> str:
        """A policy can be judged on only the `usable` returns, and `which` says what they are."""
        found = f"has {counted(self.count, 'return')} after a silence of over {self.threshold}"
        if usable < self.count:
            found += f", and in {usable:,} of them {which}"
        longer = "Give a log that covers more time"
        if self.is_cut:
            longer = "Take more of the log with --last"
        elif usable and LEAST_RETURNS / usable > 1.5:
            longer = f"Give a log about {math.ceil(LEAST_RETURNS / usable)} times as long"
        if shorter := self._shorter_dormancy():
            longer += ", or count shorter silences, which say less of rare work: "
            longer += f"--dormancy {shorter}"
        return f"The log {found}. A decision needs {LEAST_RETURNS}. {longer}."

    def _shorter_dormancy(self) -> Dormancy | None:
        """The longest round one, of the user's kind, that gives enough returns."""
        long_enough, wanted = self.silence > _SHORTEST, max(_SUGGESTED, 2 * self.count)
        if long_enough.sum() < wanted:
            return None
        is_time = isinstance(self.dormancy, str)
        lengths = silent_days(self.silence, self.day) if is_time else self.silence
        limit = float(np.sort(lengths[long_enough])[-wanted])
        scale, unit = (24, "h") if is_time and limit <= 1 else (1, "d")
        whole = math.ceil(limit * scale) - 1
        whole -= whole % 10 ** max(len(str(whole)) - 2, 0)
        if whole < 1:
            return None
        return f"{whole}{unit}" if is_time else whole
