"""The `plateau` world, as the sweep runs it."""

from copy import deepcopy
from time import perf_counter

import numpy as np

from overwinter.arrays import Floats
from overwinter.measures import Curve, Result, mean_by
from overwinter.signals.clocks import Clock, StepClock
from overwinter.worlds.plateau.compaction import best, compact, cosines
from overwinter.worlds.plateau.history import History
from overwinter.worlds.plateau.schedule import PlateauSchedule
from overwinter.worlds.plateau.settings import Settings
from overwinter.worlds.world import World

_TIMINGS = 5
_CURVE_POINTS = 60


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
