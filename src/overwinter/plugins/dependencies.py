"""Record what a user's code used as it ran, so that it can be checked later or after a move."""

import os
import stat
import time
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from overwinter.errors import OverwinterError
from overwinter.files import canonical, digest, file_digest
from overwinter.plugins.fingerprint import fingerprint, syntax_of
from overwinter.plugins.loading import plain_search_path
from overwinter.plugins.origins import find_module, owner_of, release_digest

Kind = Literal["file", "listing", "module"]
ABSENT, FOLDER, PYTHON = "absent", "folder", "python"

_PLAIN_PATH = "*"  # among a module's places, it stands for the usual `sys.path`
_UNLISTED = (".", "__pycache__")
_OUTPUT_FOLDERS = ("results", "figures")
_SETTLED_SECONDS = 2  # within one tick of the file system's clock, a file can change unseen


class Dependency(NamedTuple):
    """One file, folder listing or module that a cell used, and its state at the time.

    A place is written `N:relative`, relative to the N-th of the cell's folders, so that it moves
    with the project. A place outside all of them may or may not move with it, so it is recorded
    both as a relative and as an absolute path.
    """

    kind: Kind
    name: str  # the module's name, if it is one
    places: Sequence[str]  # a file's or folder's paths, or a module's search path
    state: str

    def holds(self, folders: Sequence[Path]) -> bool:
        if self.kind == "module":
            path: list[str] = []
            for place in self.places:
                path += plain_search_path() if place == _PLAIN_PATH else [_at(place, folders)]
            return module_state(self.name, path) == self.state
        states = {state_of(self.kind, _at(place, folders)) for place in self.places}
        return (states - {ABSENT} or {ABSENT}) == {self.state}


class Places:
    """Writes paths relative to a cell's folders: the working one, then those of the user's code."""

    def __init__(self, folders: Sequence[Path], written: str) -> None:
        self._folders = folders
        self._written = written  # the user's code and parameters

    def of(self, path: str, is_from_here: bool = False) -> list[str]:
        shared = [os.path.commonpath([path, folder]) for folder in self._folders]
        nearest = 0 if is_from_here else max(range(len(shared)), key=lambda n: (len(shared[n]), n))
        relative = f"{nearest}:{os.path.relpath(path, self._folders[nearest])}"
        if is_from_here:
            return [relative]
        # A path that the user wrote out in full stays where it is when the project is copied.
        if shared[nearest] == os.sep or shared[nearest] in self._written:
            return [path]
        return [relative] if shared[nearest] == str(self._folders[nearest]) else [relative, path]

    def of_search_path(self, path: Sequence[str], plain: Sequence[str]) -> list[str]:
        places: list[str] = []
        for n, entry in enumerate(path):
            if list(path[n : n + len(plain)]) == list(plain):
                rest = self.of_search_path(path[n + len(plain) :], [_PLAIN_PATH])
                return [*places, _PLAIN_PATH, *rest]
            places += self.of(entry)
        return places


def state_of(kind: Kind, path: str) -> str:
    try:
        if kind == "listing":
            names = (each.name for each in Path(path).iterdir())
            listed = [n for n in names if not n.startswith(_UNLISTED) and n not in _OUTPUT_FOLDERS]
            return digest(canonical(sorted(listed)))
        about = Path(path).stat()
        if not stat.S_ISREG(about.st_mode):
            return FOLDER  # or a pipe or a device, which has no content to compare
        is_settled = time.time() - about.st_ctime > _SETTLED_SECONDS
        content = _content if is_settled else _content.__wrapped__
        return content(path, (about.st_ino, about.st_size, about.st_mtime_ns, about.st_ctime_ns))
    except (OSError, ValueError):
        return ABSENT


def module_state(name: str, path: Sequence[str]) -> str:
    module = find_module(name, path)
    if module is None:
        return ABSENT
    if module.file is None:
        return FOLDER if module.folders else PYTHON
    match owner_of(module.file):
        case "python":
            return PYTHON
        case "overwinter":
            return digest(canonical(fingerprint(name, for_cells=True)))
        case "release":
            return release_digest(module.file)
    return state_of("file", str(module.file))


@lru_cache(10_000)
def _content(path: str, _version: tuple[int, ...]) -> str:
    if path.lower().endswith(".py"):
        try:
            return syntax_of(Path(path))
        except OverwinterError:
            pass
    return file_digest(Path(path))


def _at(place: str, folders: Sequence[Path]) -> str:
    if place.startswith(os.sep):
        return place
    number, _, relative = place.partition(":")
    return os.path.normpath(folders[int(number)] / relative)


Folders = tuple[str, ...]  # the folders of a cell's user code, relative to the working one


def absolute(folders: Folders) -> list[Path]:
    """The folders as absolute paths, with the working folder first."""
    return [Path(folder).resolve() for folder in (".", *folders)]
