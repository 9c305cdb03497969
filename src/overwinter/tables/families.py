"""A log of families: the order and the times of real work."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from overwinter.arrays import Floats, Ints
from overwinter.bounds import Count, Positive
from overwinter.streams.stream import Stream
from overwinter.tables.log_file import LogTable, TimeFormat

SeveralFamilies = Literal["first", "each"]


@dataclass(frozen=True, eq=False)
class FamilyLog(LogTable):
    reader = "overwinter.logs.for_worlds:families"

    family: Ints  # of each task, as an index into `names`
    day: Floats
    names: tuple[str, ...]
    has_times: bool
    start: np.datetime64 | None  # the date of day 0, if the times are dates

    @property
    def stream(self) -> Stream:
        return Stream(self.family, self.day, self.names)


@dataclass(frozen=True, kw_only=True)
class FamilyOptions:
    family_column: str = "family"
    family_separator: str | None = None  # between several families in one cell
    several_families: SeveralFamilies = "first"  # or "each", which makes a task of each
    time_column: str | None = None  # by default `time`, if there is such a column
    time_format: TimeFormat | None = None
    encoding: str | None = None
    sheet: str | None = None
    tasks_per_day: Positive = 5  # the pace of a log that has no times
    last: Count | None = None  # keep only this many of the latest tasks
