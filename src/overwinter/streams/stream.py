"""A stream of tasks, and the interface of the schedules that make one."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from overwinter.arrays import Floats, Ints
from overwinter.bounds import Positive
from overwinter.seeding import generator

MOST_TASKS = 5_000_000


@dataclass(frozen=True, eq=False)
class Stream:
    family: Ints  # of each task, as an index into `names`
    day: Floats  # of each task, from 0 and never falling
    names: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.family)


class Schedule(ABC):
    @abstractmethod
    def stream(self, families: int, rng: np.random.Generator) -> Stream:
        """Draw the tasks. `families` is the world's number of families, which a log ignores."""

    def drawn(self, families: int, seed: int) -> Stream:
        return self.stream(families, generator(seed, "schedule"))


@dataclass(frozen=True, kw_only=True)
class GeneratedSchedule(Schedule):
    """A schedule whose tasks come at an even pace."""

    tasks_per_day: Positive = 5

    @abstractmethod
    def order(self, families: int, rng: np.random.Generator) -> Ints:
        """The family of each task."""

    def stream(self, families: int, rng: np.random.Generator) -> Stream:
        family = self.order(families, rng)
        return Stream(family, np.arange(len(family)) / self.tasks_per_day, numbered(families))


def numbered(families: int) -> tuple[str, ...]:
    return tuple(f"family {number}" for number in range(families))


def check_length(tasks: float) -> None:
    """Refuse a stream that is too long, before any memory goes into it."""
    if tasks > MOST_TASKS:
        raise ValueError(f"that makes {tasks:,.0f} tasks, and the limit is {MOST_TASKS:,}")


def name_day(day: float, start: np.datetime64 | None) -> str:
    if start is None:
        return f"day {int(day):,}"
    return str((start + np.timedelta64(round(day * 86_400e6), "us")).astype("datetime64[D]"))
