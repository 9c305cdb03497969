"""The `plateau` world: run a clock over a history, and keep the memories that score best."""

from copy import deepcopy
from time import perf_counter
from typing import NamedTuple

import numpy as np

from overwinter.arrays import Floats, Ints, unit
from overwinter.errors import OverwinterError
from overwinter.measures import Curve, Result, mean_by
from overwinter.signals.clocks import Clock, StepClock
from overwinter.worlds.plateau.history import History, PlateauSchedule
from overwinter.worlds.plateau.settings import Settings
from overwinter.worlds.world import World

_TIMINGS = 5
_CURVE_POINTS = 60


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


class Plateau(Settings, World):
    """A context that rests on one topic after another, and one compaction at the end."""

    def prepare(self, schedule: PlateauSchedule, seed: int) -> History:
        return schedule.history(self, seed)

    def simulate(self, prepared: History, policy: Clock, budget: int, seed: int) -> Result:
        # Time the two clocks in turns, and take the fastest run of each, so that a busy machine
        # does not distort their ratio.
        seconds, wall_clock_seconds = np.min(
            [
                [self._seconds(prepared, clock, budget) for clock in (policy, StepClock())]
                for _ in range(_TIMINGS)
            ],
            axis=0,
        ).tolist()
        ticks, freshness, kept = compact(self, prepared, policy, budget)
        steps_old = len(prepared.memories) - 1 - kept
        return Result(
            metrics={
                "recall": float(np.isin(best(cosines(prepared), self.nearest), kept).mean()),
                "causal": float((ticks >= 0).all()),
                "kept_age": float(steps_old.mean()),
                "stale_share": float((steps_old > self.shelf_life).mean()),
                "compute_seconds": seconds,
                "wall_clock_seconds": wall_clock_seconds,
            },
            curves={"freshness": _binned(freshness[::-1])},
        )

    def _seconds(self, history: History, clock: Clock, budget: int) -> float:
        unused = deepcopy(clock)  # a clock may keep state
        start = perf_counter()
        compact(self, history, unused, budget)
        return perf_counter() - start


def _binned(values: Floats) -> Curve:
    """Means over equal runs of steps, each placed at its start."""
    width = -(-len(values) // _CURVE_POINTS)
    return mean_by(np.arange(len(values)) // width * width, values)
