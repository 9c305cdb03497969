"""The list of a study's cells."""

from dataclasses import dataclass
from typing import Any

from overwinter.files import digest


@dataclass(frozen=True)
class Manifest:
    """A study's cells: every seed of its first point, then of its second, and so on."""

    study: str
    world: str
    points: list[dict[str, Any]]
    privileges: list[str]  # per point
    seeds: list[int]
    keys: list[str]
    metrics: list[str]

    def name_of(self, row: int) -> str:
        point, seed = divmod(row, len(self.seeds))
        coordinates = self.points[point] | {"seed": self.seeds[seed]}
        return ", ".join(f"{axis}={value}" for axis, value in coordinates.items())


def hash_of_cells(keys: list[str]) -> str:
    return digest(" ".join(sorted(set(keys))))
