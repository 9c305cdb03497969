"""A cell: one point of a grid with one seed, and a pure function of its parameters."""

from dataclasses import dataclass
from typing import Any

from overwinter.files import digest
from overwinter.plugins.component import Component


@dataclass(frozen=True, slots=True)
class Cell:
    world: Component
    schedule: Component
    policy: Component
    budget: int
    seed: int

    @property
    def stream(self) -> tuple[str, str, int]:
        """Cells that agree in this meet the same tasks, which are then drawn once."""
        return self.world.identity, self.schedule.identity, self.seed

    @property
    def key(self) -> str:
        parts: tuple[Any, ...] = (*self.stream, self.policy.identity, self.budget)
        return digest(" ".join(map(str, parts)))
