"""Pack cells into job files, and read them back."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from overwinter.files import canonical, digest
from overwinter.plugins.component import Component
from overwinter.sweep.cell import Cell


class Order(NamedTuple):
    """A cell to simulate."""

    cell: Cell
    seconds: float  # a rough estimate
    limit: float  # the seconds after which it counts as hung
    studies: tuple[str, ...]  # those that wait for it


@dataclass(frozen=True, eq=False)
class Job:
    orders: dict[str, Order]  # by the `name_in_run` that each cell had when it was planned
    retries: int = 0

    @cached_property
    def text(self) -> str:
        places: dict[Component, int] = {}
        cells = []
        for key, (cell, *terms) in self.orders.items():
            parts = [places.setdefault(part, len(places)) for part in cell.parts]
            cells.append([key, *parts, cell.budget, cell.seed, *terms])
        components = [component.as_data() for component in places]
        return canonical({"components": components, "cells": cells, "retries": self.retries})

    @property
    def name(self) -> str:
        """Named by content, a job file never changes under a worker that is reading it."""
        return digest(self.text)[:16]


def read_job(text: bytes) -> Job:
    content = json.loads(text)
    made = list(map(Component.from_data, content["components"]))
    orders = {}
    for key, world, schedule, policy, budget, seed, seconds, limit, studies in content["cells"]:
        cell = Cell(made[world], made[schedule], made[policy], budget, seed)
        orders[key] = Order(cell, seconds, limit, tuple(studies))
    return Job(orders, content["retries"])


def pack(
    orders: Mapping[str, Order], *, job_seconds: float, job_size: int, retries: int = 0
) -> Iterator[Job]:
    """Fill jobs up to `job_seconds` of work or `job_size` cells, one stream after another."""
    # Settings of one world may share the work for a seed, such as a map, so they go together.
    by_seed: dict[object, dict[object, list[str]]] = defaultdict(lambda: defaultdict(list))
    for key, (cell, *_) in orders.items():
        by_seed[cell.world.source, cell.schedule.identity, cell.seed][cell.stream].append(key)
    packed: dict[str, Order] = {}
    total = 0.0
    for sharing in (keys for by_stream in by_seed.values() for keys in by_stream.values()):
        for key in sharing:
            packed[key] = orders[key]
            total += orders[key].seconds
            # Allow for rounding, or equal shares could leave a last job of one cell.
            if total >= job_seconds * (1 - 1e-9) or len(packed) >= job_size:
                yield Job(packed, retries)
                packed, total = {}, 0.0
    if packed:
        yield Job(packed, retries)
