"""Clocks that say how much a memory ages in one step."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from overwinter.arrays import Floats
from overwinter.bounds import NonNegative


class Moment(NamedTuple):
    """What a `Clock` can read at one step.

    Attributes:
        context: A read-only embedding of what the agent is doing.
        entropy: How uncertain the topic is, in nats.
        coherence: How well the context agrees with the latest memories.
    """

    context: Floats
    entropy: float = 0.0
    coherence: float = 0.0


class Timeline(NamedTuple):
    """Moments in order, with a row per step."""

    context: Floats
    entropy: Floats
    coherence: Floats


class Clock(ABC):
    """A policy of the `plateau` world, which says how much memories age in each step.

    Only `tick` is required. The arguments of `__init__` are the parameters that a study can set.
    A clock may keep state, as long as `copy.deepcopy` can copy it: the timed runs use copies.

    Example:
        >>> class Distance(Clock):
        ...     def tick(self, before, after):
        ...         return float(np.linalg.norm(after.context - before.context))
        >>> Distance().tick(Moment(np.array([0, 0])), Moment(np.array([3, 4])))
        5.0
    """

    @abstractmethod
    def tick(self, before: Moment, after: Moment) -> float:
        """Return the time that passed in one step. It is called for each step, in order.

        A negative tick sets the metric `causal` to 0, and one that is not finite fails the cell.

        Args:
            before: The previous step.
            after: This step.
        """

    def ticks(self, timeline: Timeline) -> Floats:
        """Return the tick of every step but the first. Override it only for speed.

        The built-in clocks do. So do the same before you compare `compute_seconds` with theirs,
        since a Python call for each step costs several times the whole compaction.

        Args:
            timeline: The fields of `Moment` as arrays, with a row for each step.
        """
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
    """Time passes as the agent's state changes. After RuVector's structural time (ADR-340)."""

    distance: NonNegative = 1  # the weight of how far the context moved
    entropy: NonNegative = 0  # the weight of a change in entropy, either way
    coherence: NonNegative = 0  # the weight of a fall in coherence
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
