"""Which regime holds at each step."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from overwinter.arrays import Ints

MOST_STEPS = 1_000_000


class Segment(NamedTuple):
    regime: int
    start: int  # where the crossing into it starts
    crossed: int  # from here on, every step is of this regime
    end: int
    is_return: bool


@dataclass(frozen=True, eq=False)
class Timeline:
    regime: Ints  # per step
    segments: list[Segment]

    @property
    def regimes(self) -> int:
        return max(segment.regime for segment in self.segments) + 1


class RegimeSchedule(ABC):
    """The arguments of `__init__` are the parameters that a study can set."""

    @abstractmethod
    def timeline(self, rng: np.random.Generator) -> Timeline: ...


def lay_out(
    order: Sequence[int], lengths: Sequence[int], rng: np.random.Generator, crossing: int = 0
) -> Timeline:
    """Over a segment's first `crossing` steps, the chance of its regime rises evenly to 1."""
    if sum(lengths) > MOST_STEPS:
        raise ValueError(f"that makes {sum(lengths):,} steps, and the limit is {MOST_STEPS:,}")
    regime = np.repeat(order, lengths)
    segments = [Segment(order[0], 0, 0, lengths[0], is_return=False)]
    visited = {order[0]}
    for arriving, length in zip(order[1:], lengths[1:], strict=True):
        leaving, start = segments[-1].regime, segments[-1].end
        lingers = rng.random(crossing) > np.arange(1, crossing + 1) / (crossing + 1)
        regime[start : start + crossing][lingers] = leaving
        is_return = arriving in visited
        segments.append(Segment(arriving, start, start + crossing, start + length, is_return))
        visited.add(arriving)
    return Timeline(regime, segments)
