"""Schedules that are on record, and bring their own texts."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Generic, TypeVar

import numpy as np
from annotated_types import MinLen

from overwinter.bounds import Count
from overwinter.errors import OverwinterError
from overwinter.files import file_digest
from overwinter.streams.stream import Schedule, Stream
from overwinter.tables.cases import CaseLog
from overwinter.tables.log_file import LogFile, ReadsLogs
from overwinter.tables.questions import QuestionLog

Table = TypeVar("Table", CaseLog, QuestionLog)


class Recorded(Schedule, ReadsLogs, Generic[Table]):
    """Nothing in it is drawn, so a seed only picks which real sample is replayed."""

    @property
    @abstractmethod
    def files(self) -> Sequence[Path]: ...

    @abstractmethod
    def log_file(self, path: Path) -> LogFile[Table]: ...

    @abstractmethod
    def sample(self, seed: int) -> tuple[Table, range]:
        """The log, and the rows that are scored. Those before them are replayed too."""

    @abstractmethod
    def sample_name(self, seed: int) -> str: ...

    @abstractmethod
    def check_seeds(self, seeds: Sequence[int]) -> None:
        """Raises unless each seed is a sample of its own."""

    def logs(self) -> list[LogFile[Table]]:
        return list(map(self.log_file, self.files))

    def read(self, path: Path) -> Table:
        return self.log_file(path).read()

    def stream(self, families: int, rng: np.random.Generator) -> Stream:
        raise ValueError("this log is for the world whose schedule it is")

    @property
    def notes(self) -> list[str]:
        """What was left out or assumed. The planner prints them."""
        return [note for path in self.files for note in self.read(path).notes]


@dataclass(frozen=True)
class OneLog(Recorded[Table]):
    path: Path
    stretches: Count = 1

    @property
    def files(self) -> Sequence[Path]:
        return [self.path]

    def sample(self, seed: int) -> tuple[Table, range]:
        log: Table = self.read(self.path)
        count, place = len(log.task_rows), seed % self.stretches
        if self.stretches > max(count, 1):
            raise ValueError(f"{count:,} tasks are too few for {self.stretches:,} `stretches`")
        starts = [0, *log.task_rows[1:], len(log)]
        ends = (starts[(len(starts) - 1) * n // self.stretches] for n in (place, place + 1))
        return log, range(*ends)

    def sample_name(self, seed: int) -> str:
        return f"stretch {seed + 1} of {self.stretches}" if self.stretches > 1 else self.path.stem

    def check_seeds(self, seeds: Sequence[int]) -> None:
        if self.stretches == 1 and len(seeds) > 1:
            raise OverwinterError(
                f"one real order is one sample, so {self.path.name} takes one seed. For "
                f"{len(seeds)} samples, give the schedule `stretches: {len(seeds)}`, or use `logs`."
            )
        if self.stretches > 1 and max(seeds) >= self.stretches:
            raise OverwinterError(
                f"each seed is a stretch of {self.path.name}, so they run from 0 to "
                f"{self.stretches - 1}. Give `seed: {self.stretches}`."
            )


@dataclass(frozen=True)
class ManyLogs(Recorded[Table]):
    paths: Annotated[list[Path], MinLen(1)]

    @property
    def files(self) -> Sequence[Path]:
        return self.paths

    def sample(self, seed: int) -> tuple[Table, range]:
        self._check_range([seed])
        log = self.read(self.paths[seed])
        return log, range(len(log))

    def sample_name(self, seed: int) -> str:
        path = self.paths[seed]
        is_shared = sum(other.stem == path.stem for other in self.paths) > 1
        return f"{path.parent.name}/{path.stem}" if is_shared else path.stem

    def check_seeds(self, seeds: Sequence[int]) -> None:
        self._check_range(seeds)
        seen: dict[object, int] = {}
        for seed, path in enumerate(self.paths):
            if seen.setdefault(file_digest(path) if path.exists() else path, seed) != seed:
                raise OverwinterError(f"{path.name} is there twice, and is only one sample.")

    def _check_range(self, seeds: Sequence[int]) -> None:
        if max(seeds) >= (count := len(self.paths)):
            raise OverwinterError(
                f"each seed is one of the {count} logs, so they run from 0 to {count - 1}. "
                f"Give `seed: {count}`, and tune on other logs."
            )
