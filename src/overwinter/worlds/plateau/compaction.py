"""Run a clock over a history, and keep the memories that score best at its end."""

from typing import NamedTuple

import numpy as np

from overwinter.arrays import Floats, Ints, unit
from overwinter.errors import OverwinterError
from overwinter.signals.clocks import Clock
from overwinter.worlds.plateau.history import History
from overwinter.worlds.plateau.settings import Settings


class Compaction(NamedTuple):
    ticks: Floats
    freshness: Floats  # per memory: 1 for one that has not aged
    kept: Ints


def compact(settings: Settings, history: History, clock: Clock, budget: int) -> Compaction:
    ticks = _checked(clock.ticks(history.timeline), len(history.memories) - 1)
    written_at = np.concatenate([[0.0], np.cumsum(ticks)])
    total = written_at[-1]
    freshness = np.ones(len(written_at))
    if total > 0:
        freshness = np.exp((written_at - total) / (settings.lifetime * total))
    scores = settings.similarity * cosines(history) + (1 - settings.similarity) * freshness
    return Compaction(ticks, freshness, best(scores, budget))


def cosines(history: History) -> Floats:
    """The cosine of each memory to the last context."""
    return unit(history.memories) @ unit(history.timeline.context[-1])


def best(scores: Floats, count: int) -> Ints:
    """The indexes of the highest scores. A tie goes to the earlier."""
    return np.argsort(-scores, kind="stable")[:count]


def _checked(ticks: Floats, steps: int) -> Floats:
    """Refuse ticks of the wrong shape, or not finite. A NaN would pass as merely a bad score."""
    if np.shape(ticks) != (steps,):
        raise OverwinterError(
            f"the clock must give one number for each of the {steps} steps after the first, "
            f"and gave an array of shape {np.shape(ticks)}"
        )
    if not np.isfinite(ticks).all():
        step = int(np.isfinite(ticks).argmin()) + 1
        raise OverwinterError(f"the clock's tick at step {step} is not a finite number")
    return ticks
