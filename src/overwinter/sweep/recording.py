"""Simulate cells that run a user's code, and record what each used beyond what its key covers."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import filterfalse
from pathlib import Path

from overwinter.errors import OverwinterError
from overwinter.files import canonical
from overwinter.measures import Result
from overwinter.plugins.dependencies import (
    FOLDER,
    PYTHON,
    Dependency,
    Places,
    absolute,
    module_state,
    state_of,
)
from overwinter.plugins.fingerprint import fingerprint, fingerprinted_files
from overwinter.plugins.loading import is_built_in, is_file_source
from overwinter.plugins.origins import Module, find_module, owner_of
from overwinter.plugins.watching import Seen, Watcher
from overwinter.sweep.cell import Cell
from overwinter.sweep.failures import EDITED
from overwinter.sweep.simulator import Simulator

# Overwinter's own libraries count by their versions, which are the same on every machine.
_BY_VERSION = {"matplotlib", "numpy", "pandas", "pyarrow", "pydantic", "scipy", "yaml"}


class Recorder(Simulator):
    """For cells that all have the same user's files, in a process of their own."""

    def __init__(self, first: Cell) -> None:
        super().__init__()
        self._watcher = Watcher()
        self._folders = absolute(first.folders)
        sources = {source for part in first.parts for source in part.sources}
        self._covered = {str(file) for source in sources for file in fingerprinted_files(source)}
        libraries = (fingerprint(each, for_cells=True).libraries for each in sources)
        self._versioned = _BY_VERSION & set().union(*libraries)
        own = (Path(file) for file in self._covered if owner_of(file) != "overwinter")
        self._code = "\n".join(file.read_text("utf-8", errors="replace") for file in own)
        # Libraries and streams load only once, so what they read is added to later cells too.
        self._by_libraries, self._by_stream = Seen(), Seen()
        # A module that a study names may be an extension, or part of a package with data files.
        plain = tuple(self._watcher.plain_path)
        for source in filterfalse(is_file_source, first.users_sources):
            for name in (source, source.partition(".")[0]):
                self._by_libraries.modules[name, plain] = module_state(name, plain)

    def recorded(self, cell: Cell) -> tuple[Result, list[Dependency]]:
        with self._watcher.watching() as seen:
            try:
                result = self(cell)
            except BaseException:
                self._by_libraries.add(seen)
                raise
        seen.add(self._by_stream)
        seen.add(self._by_libraries)
        found = {sought: find_module(*sought) for sought in seen.modules}
        self._keep_for_later_cells(seen, found)
        if not all(is_built_in(source) for part in cell.parts for source in part.code.values()):
            self._by_libraries.add(seen)  # what a user's function returns may be cached
        places = Places(self._folders, self._code + canonical([_values(cell)]))
        known = self._covered | {str(each.file) for each in found.values() if each}
        known |= {file for part in cell.parts for file in part.input_files}
        known -= {table.path for part in cell.parts for table in part.tables}
        used = list(_files(seen, known, places))
        for (name, path), state in seen.modules.items():
            if not self._is_covered(name, path, found[name, path], state):
                searched = places.of_search_path(path, self._watcher.plain_path)
                used.append(Dependency("module", name, searched, state))
        if not all(each.holds(self._folders) for each in used):
            raise OverwinterError(EDITED)
        return result, sorted(used)

    @contextmanager
    def _drawing_stream(self) -> Iterator[None]:
        with self._watcher.watching() as self._by_stream:
            yield

    def _is_covered(
        self, name: str, path: tuple[str, ...], module: Module | None, state: str
    ) -> bool:
        """Whether the cell's key already covers this module.

        It does not if a folder comes before the usual search path: a new file there could hide it.
        """
        file, top = module and module.file, name.partition(".")[0]
        if name != top and (
            top in self._versioned or state == PYTHON or (file and owner_of(file) == "release")
        ):
            return True  # it counts with its package
        plain = self._watcher.plain_path
        is_known = state == PYTHON or top in self._versioned or str(file) in self._covered
        is_known &= top in self._versioned or not (file and owner_of(file) == "release")
        return is_known and (list(path[: len(plain)]) == plain or top == "overwinter")

    def _keep_for_later_cells(
        self, seen: Seen, found: dict[tuple[str, tuple[str, ...]], Module | None]
    ) -> None:
        for sought, module in found.items():
            if module and module.file:
                owner = owner_of(module.file)
                if owner == "installed" or (owner == "user" and module.file.suffix != ".py"):
                    self._by_libraries.add(seen)
                    return
                if owner != "user":
                    self._by_libraries.modules[sought] = seen.modules[sought]


def _files(seen: Seen, known: set[str], places: Places) -> Iterator[Dependency]:
    outputs = {*seen.written}
    for path in seen.writable:
        if seen.paths.get(("file", path)) != state_of("file", path):
            outputs.add(path)
    within = tuple(f"{path}{os.sep}" for path in outputs)
    holding_outputs = {str(Path(path).parent) for path in outputs}
    for (kind, path), state in seen.paths.items():
        is_output = f"{path}{os.sep}".startswith(within) or (
            kind == "listing" and path in holding_outputs
        )
        if not (is_output or path in known or state == FOLDER):
            yield Dependency(kind, "", places.of(path, path in seen.from_here), state)


def _values(cell: Cell) -> list[object]:
    """The parameters as the study gave them, without the paths that planning resolved."""
    return [
        value
        for part in cell.parts
        for name, value in part.params.items()
        if name not in part.file_params
        and name not in {place.partition(".")[0] for place in part.code}
    ]
