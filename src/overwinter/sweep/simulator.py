"""Simulate a cell in this process."""

import random
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np

from overwinter.measures import Result
from overwinter.plugins.loading import contained, is_built_in
from overwinter.sweep.cell import Cell
from overwinter.worlds.world import NoSchedule, as_result


class Simulator:
    """Keeps the latest stream, for the next cell that shares it."""

    def __init__(self) -> None:
        self._stream: object = None
        self._prepared: Any = None

    def __call__(self, cell: Cell) -> Result:
        containing = contained if cell.users_sources else nullcontext
        with containing():
            world = cell.world.build()
            stream = cell.stream, cell.world.sources, cell.schedule.sources
            # A user's world may change what it prepared, so each of its cells prepares anew.
            if stream != self._stream or not is_built_in(cell.world.source):
                self._stream = None
                with containing(), self._drawing_stream():
                    _seed_global_generators(cell.seed)
                    schedule = cell.schedule.build()
                    given = None if isinstance(schedule, NoSchedule) else schedule
                    self._prepared = world.prepare(given, cell.seed)
                self._stream = stream
            _seed_global_generators(cell.seed)
            policy = cell.policy.build()
            return self._simulate(world, policy, cell)

    def _simulate(self, world: Any, policy: Any, cell: Cell) -> Result:
        return as_result(world.simulate(self._prepared, policy, cell.budget, cell.seed), world)

    def _drawing_stream(self) -> AbstractContextManager[None]:
        return nullcontext()


def _seed_global_generators(seed: int) -> None:
    """So that code which uses them does not depend on the cell before it."""
    random.seed(seed)
    np.random.seed(seed % 2**32)  # noqa: NPY002
