"""Simulate a cell in this process."""

import random
from typing import Any

import numpy as np

from overwinter.measures import Result
from overwinter.sweep.cell import Cell


class Simulator:
    """Keeps the latest stream, for the next cell that shares it."""

    def __init__(self) -> None:
        self._stream: object = None
        self._prepared: Any = None

    def __call__(self, cell: Cell) -> Result:
        world = cell.world.build()
        if cell.stream != self._stream:
            self._prepared = world.prepare(cell.schedule.build(), cell.seed)
            self._stream = cell.stream
        # So that a policy which uses the global generators does not depend on the cell before it.
        random.seed(cell.seed)
        np.random.seed(cell.seed % 2**32)  # noqa: NPY002
        result: Result = world.simulate(self._prepared, cell.policy.build(), cell.budget, cell.seed)
        return result
