"""A schedule that is on record, and brings its own texts."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from overwinter.bounds import Count, Positive
from overwinter.streams.stream import Schedule, Stream
from overwinter.tables.cases import CaseColumns, CaseLog
from overwinter.tables.log_file import LogFile, ReadsLogs, TimeFormat, options_of


@dataclass(frozen=True, kw_only=True)
class Recorded(CaseColumns, Schedule, ReadsLogs):
    """Nothing in it is drawn, so a seed only picks which real sample is replayed."""

    time_column: str | None = None  # by default `time`, if there is such a column
    time_format: TimeFormat | None = None
    tasks_per_day: Positive = 5  # the pace of a log that has no times
    last: Count | None = None  # keep only this many of the latest tasks

    @property
    @abstractmethod
    def files(self) -> Sequence[Path]: ...

    @abstractmethod
    def sample(self, seed: int) -> tuple[CaseLog, range]:
        """The log, and the tasks that are scored. Those before them are replayed too."""

    @abstractmethod
    def sample_name(self, seed: int) -> str: ...

    @abstractmethod
    def check_seeds(self, seeds: Sequence[int]) -> None:
        """Raises unless each seed is a sample of its own."""

    def logs(self) -> list[LogFile[CaseLog]]:
        return list(map(self._log, self.files))

    def read(self, path: Path) -> CaseLog:
        return self._log(path).read()

    def _log(self, path: Path) -> LogFile[CaseLog]:
        return LogFile(CaseLog, path, options_of(self, Recorded))

    def stream(self, families: int, rng: np.random.Generator) -> Stream:
        log = self.read(self.files[0])
        return Stream(np.array([answers[0] for answers in log.answers]), log.day, log.names)

    @property
    def notes(self) -> list[str]:
        """What was left out or assumed. The planner prints them."""
        return [note for path in self.files for note in self.read(path).notes]
