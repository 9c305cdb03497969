"""Watch a process for the files that it opens or looks for, and the modules that it imports."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import wraps
from pathlib import Path
from types import FrameType
from typing import Any

from overwinter.plugins.dependencies import Kind, module_state, state_of
from overwinter.plugins.loading import plain_search_path
from overwinter.plugins.origins import PACKAGE, owner_of

_MODELS = str(PACKAGE / "models")
_CACHES = ("results/_replies", "results/_vectors", "results/_data", "~/.cache/huggingface")
_CACHE_VARIABLES = (
    *("OVERWINTER_MODEL_CACHE", "OVERWINTER_VECTOR_CACHE", "OVERWINTER_DATA"),
    *("HF_HOME", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"),
)
_SYSTEM = ("/proc", "/sys", "/etc")
_WRITES = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_EVENTS = {"open", "import", "os.listdir", "os.scandir", "os.mkdir", "os.rename", "os.remove"}
_EVENTS |= {"sqlite3.connect", "ctypes.dlopen"}


@dataclass
class Seen:
    """The files and modules that a cell used, each in its state at first use.

    Paths are absolute.
    """

    paths: dict[tuple[Kind, str], str] = field(default_factory=dict)
    modules: dict[tuple[str, tuple[str, ...]], str] = field(default_factory=dict)  # by search path
    from_here: set[str] = field(default_factory=set)  # given relative to the working folder
    written: set[str] = field(default_factory=set)
    writable: set[str] = field(default_factory=set)  # opened to read and perhaps to write

    def add(self, earlier: "Seen") -> None:
        self.paths |= earlier.paths
        self.modules |= earlier.modules
        self.from_here |= earlier.from_here
        self.written |= earlier.written
        self.writable |= earlier.writable


class Watcher:
    """Records file and module use. Make one only in a throwaway process: its hook is permanent."""

    def __init__(self) -> None:
        self.home, self.plain_path = Path.cwd(), _absolute(plain_search_path())
        self._seen: Seen | None = None
        self._inside = threading.local()
        named = filter(None, map(os.environ.get, _CACHE_VARIABLES))
        hub = f"{os.environ.get('XDG_CACHE_HOME', '~/.cache')}/huggingface"
        folders = [self.home / Path(each).expanduser() for each in (*_CACHES, *named, hub)]
        self._ignored = tuple(f"{each.resolve()}/" for each in (*folders, *map(Path, _SYSTEM)))
        sys.addaudithook(self._hear)
        sys.meta_path.insert(0, self)
        # Asking whether a file exists raises no audit event.
        os.stat, os.access = self._asking(os.stat), self._asking(os.access)

    @contextmanager
    def watching(self) -> Iterator[Seen]:
        outer, self._seen = self._seen, Seen()
        try:
            yield self._seen
        finally:
            self._seen = outer

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        """Record an import.

        As the first finder this sees every import, and it never finds anything.
        """
        self._notice("module", (name,))

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in _EVENTS:
            self._notice(event, arguments)

    def _asking(self, function: Callable[..., Any]) -> Any:
        @wraps(function)
        def ask(path: Any, *arguments: Any, **options: Any) -> Any:
            if options.get("dir_fd") is None:
                self._notice("stat", (path,))
            return function(path, *arguments, **options)

        for able in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
            if function in able:
                able.add(ask)
        return ask

    def _notice(self, event: str, arguments: tuple[Any, ...]) -> None:
        seen = self._seen
        if seen is None or getattr(self._inside, "noting", False):
            return
        self._inside.noting = True  # taking a note opens files too
        try:
            # Ignore a bad argument here. The real call will raise its own error.
            with suppress(TypeError, ValueError, OSError):
                if _is_for_the_cell(sys._getframe(2), event):
                    self._note(seen, event, arguments)
        finally:
            self._inside.noting = False

    def _note(self, seen: Seen, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "module":
            sought = arguments[0], tuple(_absolute(sys.path))
            seen.modules.setdefault(sought, module_state(*sought))
            return
        given = arguments[1] if event in ("import", "os.rename") else arguments[0]
        kind: Kind = "listing" if event in ("os.listdir", "os.scandir") else "file"
        given = os.fsdecode("." if given is None and kind == "listing" else given)
        if event == "sqlite3.connect":
            given = given.removeprefix("file:").partition("?")[0]
        (path,) = _absolute([given])
        if f"{Path(path).resolve()}/".startswith(self._ignored) or _is_cached_bytecode(path):
            return
        flags = arguments[2] if event == "open" else 0
        if flags & _WRITES or event in ("os.mkdir", "os.rename", "os.remove"):
            if not Path(path).is_dir():  # all that lies in a new folder is an output too
                seen.written.add(path)
        elif (kind, path) not in seen.paths and owner_of(path) in ("user", "installed"):
            seen.paths[kind, path] = state_of(kind, path)
            if not given.startswith(os.sep) and Path.cwd() == self.home:
                seen.from_here.add(path)
        if flags & os.O_RDWR or event == "sqlite3.connect":
            seen.writable.add(path)


def _is_cached_bytecode(path: str) -> bool:
    """With PYTHONPYCACHEPREFIX, a library's bytecode lies where it would pass for the user's."""
    prefix = sys.pycache_prefix
    return bool(prefix and path.endswith(".pyc") and path.startswith(_absolute([prefix])[0]))


def _is_for_the_cell(frame: FrameType | None, event: str) -> bool:
    """Whether an event comes from the cell, and not from a library's import or a model's cache."""
    while frame:
        file, name = frame.f_code.co_filename, frame.f_globals.get("__name__") or ""
        owner = "python" if file.startswith("<") else owner_of(file)
        if owner in ("user", "installed"):
            return True
        is_searching = event in ("os.listdir", "os.scandir") and name.startswith("importlib")
        is_importing = frame.f_code.co_name == "<module>" and not file.startswith("<")
        if is_searching or is_importing or file.startswith(_MODELS):
            return False
        if name == "overwinter.sweep.simulator":
            return event != "module"  # the fingerprint has what Overwinter imports by itself
        frame = frame.f_back
    return True


def _absolute(paths: list[str]) -> list[str]:
    """Make paths absolute without resolving links, since a link may later point elsewhere."""
    return [
        os.path.realpath(path) if ".." in Path(path).parts else str(Path(path).absolute())
        for path in paths
    ]
