"""A cell: one point of a grid with one seed, and a pure function of its parameters."""

import os
from dataclasses import dataclass
from pathlib import Path

from overwinter.cache.log_tables import remembered
from overwinter.files import canonical, digest
from overwinter.plugins.component import Component
from overwinter.plugins.dependencies import Folders
from overwinter.plugins.fingerprint import fingerprint
from overwinter.plugins.loading import is_built_in, is_file_source, plain_search_path
from overwinter.plugins.origins import find_module

_RUNNER = "overwinter.sweep.worker"  # it imports all that runs a cell and stores its result
_JOIN, _UNREAD = "/", "?"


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
    def stream(self) -> tuple[object, ...]:
        """Cells with the same stream get the same tasks, which are drawn only once."""
        world, schedule = self.world, self.schedule
        return world.identity, world.tables, schedule.identity, schedule.tables, self.seed

    @property
    def key(self) -> str:
        """A digest of its parameters, code and tables. To find its result, see `cells_now`.

        While a data set is unread, it is provisional: see `final_key`.
        """
        identities = (part.identity for part in self.parts)
        runner = fingerprint(_RUNNER, for_cells=True).syntax
        own = digest(" ".join([runner, *identities, str(self.budget), str(self.seed)]))
        tables = [t.digest or _UNREAD + t.data_name for part in self.parts for t in part.tables]
        return _joined([own, *tables])

    @property
    def users_sources(self) -> tuple[str, ...]:
        return tuple(each for part in self.parts for each in part.sources if not is_built_in(each))

    @property
    def folders(self) -> Folders:
        return tuple(os.path.relpath(_folder_of(source)) for source in self.users_sources)


def final_key(key: str) -> str:
    """The key of a cell that was planned before its data sets were read, once they have been."""
    pieces = key.split(_JOIN)
    return _joined([remembered(p[1:]) or p if p.startswith(_UNREAD) else p for p in pieces])


def _joined(pieces: list[str]) -> str:
    text = _JOIN.join(pieces)
    return text if len(pieces) == 1 or _UNREAD in text else digest(text)


def name_in_run(key: str, folders: Folders) -> str:
    """A cell's name in jobs and failures.

    Copies of a user's file in two folders share a key, but may open different files.
    """
    return digest(canonical([key, folders])) if folders or _JOIN in key else key


def _folder_of(source: str) -> Path:
    if is_file_source(source):
        return Path(source).parent
    module = find_module(source, plain_search_path())
    return module.file.parent if module and module.file else Path()
