"""Pack cells into job files, and read them back."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from overwinter.files import canonical, digest
from overwinter.plugins.component import Component
from overwinter.sweep.cell import Cell


@dataclass(frozen=True, eq=False)
class Job:
    cells: dict[str, Cell]  # by the key that each had when it was planned

    @cached_property
    def text(self) -> str:
        places: dict[Component, int] = {}
        cells = [
            [
                key,
                *(
                    places.setdefault(c, len(places))
                    for c in (cell.world, cell.schedule, cell.policy)
                ),
                cell.budget,
                cell.seed,
            ]
            for key, cell in self.cells.items()
        ]
        components = [[c.source, c.class_name, c.params, c.file_params] for c in places]
        return canonical({"components": components, "cells": cells})

    @property
    def name(self) -> str:
        """Named by content, a job file never changes under a worker that is reading it."""
        return digest(self.text)[:16]


def read_job(path: Path) -> Job:
    content = json.loads(path.read_bytes())
    made = [
        Component(source, class_name, params, tuple(files))
        for source, class_name, params, files in content["components"]
    ]
    return Job(
        {
            key: Cell(made[world], made[schedule], made[policy], budget, seed)
            for key, world, schedule, policy, budget, seed in content["cells"]
        }
    )


def pack(
    costed: Iterable[tuple[str, Cell, float]], *, job_seconds: float, job_size: int
) -> Iterator[Job]:
    """Fill jobs up to `job_seconds` of work or `job_size` cells, one stream after another."""
    by_stream = defaultdict(list)
    for key, cell, seconds in costed:
        by_stream[cell.stream].append((key, cell, seconds))
    cells: dict[str, Cell] = {}
    total = 0.0
    for sharing in by_stream.values():
        for key, cell, seconds in sharing:
            cells[key] = cell
            total += seconds
            if total >= job_seconds or len(cells) >= job_size:
                yield Job(cells)
                cells, total = {}, 0.0
    if cells:
        yield Job(cells)
