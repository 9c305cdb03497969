"""What need not be done again: a step's record of what it made, and the plan's memos.

Snakemake never checks an output's content, so one that a checkout replaced would pass for fresh.
"""

import json
import os
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from overwinter.datasets.dataset import FOLDER_VARIABLE
from overwinter.files import canonical, digest, file_digest, write_atomically, write_if_changed
from overwinter.layout import Layout, StepFiles
from overwinter.pipeline.settings import StepSettings
from overwinter.plugins.fingerprint import fingerprint
from overwinter.plugins.origins import PACKAGE

S = TypeVar("S", bound=StepSettings)
# A file's times may miss an edit that comes this soon after another.
_SETTLED_NANOSECONDS = 2 * 10**9


def prepare(step: StepFiles, module: str, settings: StepSettings) -> bool:
    """Hand a step its settings, with its code's fingerprint. Returns whether it is up to date."""
    write_settings(step, settings.model_copy(update={"code": [*settings.code, _code_of(module)]}))
    return is_current(step)


def is_current(step: StepFiles) -> bool:
    made = _made(step)
    return step.settings in made and all(
        path.is_file() and file_digest(path) == was for path, was in made.items()
    )


def was_altered(step: StepFiles, output: Path) -> bool:
    """Whether the file differs from what the step last wrote in this folder, if that is known."""
    was = _made(step).get(output)
    return was is not None and was != file_digest(output)


def write_settings(step: StepFiles, settings: StepSettings) -> None:
    """Write only the fields that were set, since a gate's validation depends on its keys."""
    write_if_changed(
        step.settings, json.dumps(settings.model_dump(mode="json", exclude_unset=True))
    )


def read_settings(step: StepFiles, kind: type[S]) -> S:
    return kind.model_validate(json.loads(step.settings.read_bytes()))


def stamp(step: StepFiles, outputs: Iterable[Path]) -> None:
    digests = {str(path): file_digest(path) for path in (step.settings, *outputs)}
    write_atomically(step.stamp, canonical(digests))


@cache
def _code_of(module: str) -> Any:
    """Remembered between runs, since parsing the steps' code took half of a plan's time."""
    memo = Memo(f"steps/{module}")
    if (code := memo.recall()) is None:
        code = list(fingerprint(f"overwinter.pipeline.steps.{module}"))
        memo.keep(code)
    return code


def _made(step: StepFiles) -> dict[Path, str]:
    try:
        return {Path(path): was for path, was in json.loads(step.stamp.read_bytes()).items()}
    except (OSError, ValueError, AttributeError):
        return {}


class Memo:
    """A value that holds until Overwinter, a library or one of its files changes.

    Make it before reading those files.
    """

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
