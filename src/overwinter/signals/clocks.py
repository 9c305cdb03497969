"""Clocks that say how much a memory ages in one step."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from overwinter.arrays import Floats
from overwinter.bounds import NonNegative


class Moment(NamedTuple):
    """What a clock can read at one step."""

    context: Floats  # an embedding of what the agent is doing
    entropy: float = 0.0  # how unsure the topic is, in nats
    coherence: float = 0.0  # how well the context agrees with the latest memories


class Timeline(NamedTuple):
    """Moments in order, with a row per step."""

    context: Floats
    entropy: Floats
    coherence: Floats


class Clock(ABC):
    """The arguments of `__init__` are the parameters that a study can set."""

    @abstractmethod
    def tick(self, before: Moment, after: Moment) -> float:
        """The time that passed in one step. Steps come in order, so a clock may keep state."""

    def ticks(self, timeline: Timeline) -> Floats:
        """The tick of every step but the first. Override it only for speed."""
        steps = map(
            Moment, timeline.context, timeline.entropy.tolist(), timeline.coherence.tolist()
        )
        return np.array([self.tick(*pair) for pair in pairwise(steps)], dtype=float)


class StepClock(Clock):
    """Counts steps, whatever happens in them."""

    def tick(self, before: Moment, after: Moment) -> float:
        return 1.0

    def ticks(self, timeline: Timeline) -> Floats:
        return np.ones(len(timeline.context) - 1)


@dataclass(frozen=True)
class StructuralClock(Clock):
    """Runs as far as the agent's state moves. After RuVector's structural time (ADR-340)."""

    distance: NonNegative = 1  # the weight of how far the context moved
    entropy: NonNegative = 0  # of the change in entropy, either way
    coherence: NonNegative = 0  # of a fall in coherence
    gate: NonNegative = 0  # a smaller tick is taken for jitter, and counts as 0

    def tick(self, before: Moment, after: Moment) -> float:
        move = after.context - before.context
        tick: float = (
            self.distance * float(move.dot(move)) ** 0.5
            + self.entropy * abs(after.entropy - before.entropy)
            + self.coherence * max(before.coherence - after.coherence, 0.0)
        )
        return 0.0 if tick < self.gate else tick

    def ticks(self, timeline: Timeline) -> Floats:
        moves = np.diff(timeline.context, axis=0)
        ticks = (
            self.distance * np.sqrt(np.einsum("ij,ij->i", moves, moves))
            + self.entropy * np.abs(np.diff(timeline.entropy))
            + self.coherence * np.maximum(-np.diff(timeline.coherence), 0.0)
        )
        return np.where(ticks < self.gate, 0.0, ticks)
