"""The history of one replayed cell: what memory held, and what it lost."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from overwinter.arrays import Ints
from overwinter.streams.stream import Stream, name_day


class Loss(NamedTuple):
    """A skill of which memory no longer has a copy. Times count tasks."""

    family: int
    time: int
    missed_at: list[int]  # the tasks that needed it before it was learned again


@dataclass(frozen=True, eq=False)
class SkillHistory:
    stream: Stream
    start: np.datetime64 | None  # of the stream's day 0, if it has dates
    skills: int  # per family
    times: Ints  # the tasks after which memory was looked at
    held: NDArray[np.float32]  # per family and time: its skills, each counted by its fidelity
    skill_tokens: Ints  # per time
    tokens: Ints  # per time
    losses: list[Loss]
    needs: int  # how often a task needed a skill that had been learned before
    unretrieved: int  # how often that skill was held, and yet not in the context

    @property
    def missed(self) -> Ints:
        """Per family, the needs that found their skill lost."""
        families = [loss.family for loss in self.losses for _ in loss.missed_at]
        return np.bincount(np.array(families, dtype=int), minlength=len(self.stream.names))

    def when(self, time: int) -> str:
        return name_day(float(self.stream.day[time]), self.start)
