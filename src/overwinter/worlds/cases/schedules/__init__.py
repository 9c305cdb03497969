"""Orders of real work. The generated schedules deal out a pool of texts in their place."""

from dataclasses import dataclass
from pathlib import Path

from overwinter.bounds import Count, Positive
from overwinter.tables.cases import CaseColumns, CaseLog
from overwinter.tables.log_file import LogFile, TimeFormat, options_of


@dataclass(frozen=True, kw_only=True)
class OfCases(CaseColumns):
    time_column: str | None = None  # by default `time`, if there is such a column
    time_format: TimeFormat | None = None
    tasks_per_day: Positive = 5  # the pace of a log that has no times
    last: Count | None = None  # keep only this many of the latest tasks

    def log_file(self, path: Path) -> LogFile[CaseLog]:
        return LogFile(CaseLog, path, options_of(self, OfCases))
