"""Simulate one cell, and write its record as Parquet, with a row for each task."""

from pathlib import Path
from typing import Any

import pyarrow as pa

from overwinter.cache.parquet import write_stamped
from overwinter.errors import OverwinterError
from overwinter.measures import Result
from overwinter.study.grid import Point
from overwinter.study.study import Study
from overwinter.sweep.cell import Cell
from overwinter.sweep.simulator import Simulator
from overwinter.worlds.task_record import RecordingWorld


class RecordKeeper(Simulator):
    def __init__(self, study: Study, point: Point, path: Path) -> None:
        super().__init__()
        if not isinstance(point.world.instance, RecordingWorld):
            raise OverwinterError("--record is for the worlds cycle, cases and questions.")
        if path.suffix.lower() != ".parquet" or path.is_dir():
            raise OverwinterError(f"--record takes a file that ends in .parquet, not {path}.")
        self._path = path
        self._provenance = {"study": study.name, "world": study.file.world.type, "at": point.at}

    def _simulate(self, world: RecordingWorld, policy: Any, cell: Cell) -> Result:
        result, record = world.play_cell(self._prepared, policy, cell.budget, cell.seed, True)
        assert record is not None
        self._record = record
        return result | world.users_metrics(record)

    def write(self, seed: int) -> None:
        write_stamped(self._path, pa.table(dict(self._record)), **self._provenance, seed=seed)
