"""The list of a study's cells."""

import shlex
from dataclasses import dataclass
from typing import Any

from overwinter.files import canonical, digest


@dataclass(frozen=True)
class Manifest:
    """A study's cells: every seed of its first point, then of its second, and so on."""

    study: str
    path: str  # of the study file
    world: str
    points: list[dict[str, Any]]
    privileges: list[str]  # per point
    seeds: list[int]
    keys: list[str]  # a missing cell's may lack its record: see `lookup`
    metrics: list[str]
    unconfirmed: dict[str, str] | None = None  # as in `Study`; if given, any metric is taken

    def name_of(self, row: int) -> str:
        point, seed = divmod(row, len(self.seeds))
        coordinates = self.points[point] | {"seed": self.seeds[seed]}
        return ", ".join(f"{axis}={value}" for axis, value in coordinates.items())

    def replay_command(self, row: int) -> str:
        point, seed = divmod(row, len(self.seeds))
        words = ["overwinter", "replay", self.path]
        for axis, value in self.points[point].items():
            label = value if isinstance(value, str) else canonical(value)
            if axis in ("policy", "budget"):
                words += [f"--{axis}", label]
            elif any(other[axis] != value for other in self.points):
                words += ["--at", f"{axis}={label}"]
        return shlex.join([*words, "--seed", str(self.seeds[seed])])


def hash_of_cells(points: list[dict[str, Any]], keys: list[str]) -> str:
    """It covers which point has which keys, or two arms could swap their code unseen."""
    seeds = len(keys) // len(points)
    by_point = ([at, sorted(keys[n * seeds : (n + 1) * seeds])] for n, at in enumerate(points))
    return digest(" ".join(sorted(map(canonical, by_point))))
