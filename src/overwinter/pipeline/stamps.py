"""A step's settings, and its record of what it made from them.

Snakemake never checks an output's content, so one that a checkout replaced would pass for fresh.
"""

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from overwinter.files import canonical, file_digest, write_atomically, write_if_changed
from overwinter.layout import StepFiles
from overwinter.pipeline.memo import Memo
from overwinter.pipeline.settings import StepSettings
from overwinter.plugins.fingerprint import fingerprint

S = TypeVar("S", bound=StepSettings)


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
