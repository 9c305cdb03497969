"""Remember what a plan worked out, until Overwinter, a library or one of the files changes."""

import json
import os
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from overwinter.datasets.dataset import FOLDER_VARIABLE
from overwinter.files import canonical, digest, write_atomically
from overwinter.layout import Layout
from overwinter.plugins.origins import PACKAGE

# A file's times may miss an edit that comes this soon after another.
_SETTLED_NANOSECONDS = 2 * 10**9


class Memo:
    """Make it before reading the files that the value depends on."""

    def __init__(self, name: str) -> None:
        self._path = Layout().work / "memos" / f"{name}.json"
        self._context = [_installation(), os.environ.get(FOLDER_VARIABLE)]
        self._settled_by = time.time_ns() - _SETTLED_NANOSECONDS

    def recall(self) -> Any:
        """The value as JSON data, or None if there is none that still holds."""
        with suppress(OSError, ValueError, TypeError):
            context, states, value = json.loads(self._path.read_bytes())
            if context == self._context and states == _states(map(Path, states)):
                return value
        return None

    def keep(self, value: Any, files: Iterable[Path] = ()) -> None:
        """`files` may include some that are absent."""
        states = _states(files)
        if all(state is None or state[0] < self._settled_by for state in states.values()):
            write_atomically(self._path, json.dumps([self._context, states, value]))


def _states(files: Iterable[Path]) -> dict[str, list[int] | None]:
    states: dict[str, list[int] | None] = {}
    for file in files:
        states[str(file)] = None
        with suppress(OSError):
            about = file.stat()
            states[str(file)] = [about.st_ctime_ns, about.st_size, about.st_ino]
    return states


@cache
def _installation() -> str:
    sources = _states(path for path in PACKAGE.rglob("*") if path.suffix in (".py", ".yaml"))
    releases = [sorted(path.name for path in Path(each).glob("*-info")) for each in sys.path]
    return digest(canonical([sys.version, sources, list(filter(None, releases))]))
