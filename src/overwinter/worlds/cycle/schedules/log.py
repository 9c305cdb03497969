from dataclasses import dataclass
from pathlib import Path

import numpy as np

from overwinter.streams.stream import Schedule, Stream
from overwinter.tables.families import FamilyLog, FamilyOptions
from overwinter.tables.log_file import LogFile, ReadsLogs, options_of


@dataclass(frozen=True)
class Log(FamilyOptions, Schedule, ReadsLogs):
    """The order and times of real work, from a file. It is the same for every seed."""

    path: Path

    def logs(self) -> list[LogFile[FamilyLog]]:
        return [LogFile(FamilyLog, self.path, options_of(self, FamilyOptions))]

    def read(self) -> FamilyLog:
        return self.logs()[0].read()

    def stream(self, families: int, rng: np.random.Generator) -> Stream:
        return self.read().stream

    @property
    def notes(self) -> tuple[str, ...]:
        """What was left out or assumed. The planner prints them."""
        return self.read().notes
