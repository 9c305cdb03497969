"""The cells of a study."""

from overwinter.study.grid import Point
from overwinter.study.study import Study
from overwinter.sweep.cell import Cell


def cells_of(study: Study) -> list[Cell]:
    """In the order of the runs table: every seed of one point, then of the next."""
    return [cell_at(point, seed) for point in study.points for seed in study.seeds]


def cell_at(point: Point, seed: int) -> Cell:
    return Cell(
        point.world.component, point.schedule.component, point.policy.component, point.budget, seed
    )
