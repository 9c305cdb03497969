"""The cells of a study, and which of them the store holds."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from overwinter.cache.lookup import Lookup
from overwinter.cache.shards import finished_cells
from overwinter.layout import Layout
from overwinter.plugins.dependencies import Folders
from overwinter.study.grid import Point
from overwinter.study.study import Study
from overwinter.sweep.cell import Cell, final_key, name_in_run
from overwinter.sweep.manifest import hash_of_cells


@dataclass(frozen=True)
class CellsNow:
    """Lists in the order of `cells_of`."""

    keys: list[str]  # a finished cell's is that of its row in the store
    finished: list[bool]  # False for a stale cell
    names: list[str]  # as jobs and failures name the cells
    folders: list[Folders]  # per point
    points: list[dict[str, Any]]

    @property
    def hash(self) -> str:
        """What a fresh verdict has as its `cells`."""
        return hash_of_cells(self.points, self.keys)

    @property
    def missing(self) -> set[str]:
        """The names of the cells that have no valid result."""
        return {name for name, done in zip(self.names, self.finished, strict=True) if not done}


def cells_now(study: Study, store: Lookup | None = None) -> CellsNow:
    """Look up its cells under the present code and files, by default in this folder's store."""
    store = store or read_store(Layout().store)
    now = CellsNow([], [], [], [], [point.at for point in study.points])
    for point in study.points:
        now.folders.append(folders := cell_at(point, 0).folders)
        for seed in study.seeds:
            key = cell_at(point, seed).key
            found = store.find(final_key(key), folders)
            now.keys.append(found or key)
            now.finished.append(found is not None)
            now.names.append(name_in_run(key, folders))
    return now


def read_store(store: Path, on_damage: Callable[[Path], object] | None = None) -> Lookup:
    return Lookup(store, finished_cells(store, on_damage))


def cells_of(study: Study) -> list[Cell]:
    """In the order of the runs table: every seed of one point, then of the next."""
    return [cell_at(point, seed) for point in study.points for seed in study.seeds]


def cell_at(point: Point, seed: int) -> Cell:
    world, schedule, policy = (choice.component for choice in point.choices)
    return Cell(world, schedule, policy, point.budget, seed)


def is_a_result_stored(study: Study) -> bool:
    """Whether a run or a pilot has stored all the arms of a comparison, on any one seed."""
    stores = (read_store(layout.store) for layout in (Layout(), Layout().quick()))
    finished = list(map(any, zip(*(cells_now(study, s).finished for s in stores), strict=True)))
    count = len(study.seeds)
    arms = (
        {each.point, each.rival, each.minus_point, each.minus_rival}
        for listed in study.comparisons.values()
        for each in listed
    )
    return all(finished) or any(
        all(finished[point * count + seed] for point in points if point is not None)
        for points in arms
        for seed in range(count)
    )
