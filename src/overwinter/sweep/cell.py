"""A cell: one point of a grid with one seed, and a pure function of its parameters."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from overwinter.files import canonical, digest
from overwinter.plugins.component import Component
from overwinter.plugins.dependencies import Folders
from overwinter.plugins.loading import is_built_in, is_file_source, plain_search_path
from overwinter.plugins.origins import find_module


@dataclass(frozen=True, slots=True)
class Cell:
    world: Component
    schedule: Component
    policy: Component
    budget: int
    seed: int

    @property
    def parts(self) -> tuple[Component, Component, Component]:
        return self.world, self.schedule, self.policy

    @property
    def stream(self) -> tuple[str, str, int]:
        """Cells with the same stream get the same tasks, which are drawn only once."""
        return self.world.identity, self.schedule.identity, self.seed

    @property
    def key(self) -> str:
        """A digest of its parameters and code. To find its result, see `study_cells.cells_now`."""
        parts: tuple[Any, ...] = (*self.stream, self.policy.identity, self.budget)
        return digest(" ".join(map(str, parts)))

    @property
    def users_sources(self) -> tuple[str, ...]:
        return tuple(each for part in self.parts for each in part.sources if not is_built_in(each))

    @property
    def folders(self) -> Folders:
        return tuple(os.path.relpath(_folder_of(source)) for source in self.users_sources)


def name_in_run(key: str, folders: Folders) -> str:
    """A cell's name in jobs and failures.

    Copies of a user's file in two folders share a key, but may open different files.
    """
    return digest(canonical([key, folders])) if folders else key


def _folder_of(source: str) -> Path:
    if is_file_source(source):
        return Path(source).parent
    module = find_module(source, plain_search_path())
    return module.file.parent if module and module.file else Path()
