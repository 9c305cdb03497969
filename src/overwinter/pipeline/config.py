"""The workflow's own settings, and which studies a command asks for."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, Field

from overwinter.errors import OverwinterError, unknown
from overwinter.study.document import Misplaced
from overwinter.study.named import STUDIES_FOLDER, named_studies
from overwinter.study.validation import StrictModel, Texts, validate


class Config(StrictModel):
    model_config = ConfigDict(strict=False)  # values from the command line may come as text

    studies: Texts = []
    study_files: list[Path] = []  # set by `overwinter run`, in place of `studies`
    results_page: Path | None = None
    quick: bool = False
    quick_seeds: int = Field(3, ge=1, le=1000)
    job_seconds: float | None = Field(None, gt=0)  # if unset, each depends on the executor
    job_size: int | None = Field(None, ge=1)
    max_calls: int = Field(10_000, ge=0)  # to a real model, in one run; cached replies are free
    cell_seconds: float | None = Field(None, gt=0, le=1e8)  # by default, from the cell's estimate


def read_config(values: Mapping[str, Any]) -> Config:
    try:
        return validate(Config, dict(values))
    except Misplaced as error:
        key = ".".join(map(str, error.place))
        raise OverwinterError(f"config/config.yaml or --config: {key}: {error}") from None


def requested_studies(config: Config, targets: Sequence[str]) -> list[Path]:
    """A target is STUDY, draw_STUDY, or a file of a study. Any other means the default studies."""
    available = named_studies()
    for path in config.study_files:
        if (named := available.get(path.stem, path)).resolve() != path.resolve():
            raise OverwinterError(f"{named} and {path} would share one results folder. Rename one.")
    if config.study_files:
        return config.study_files
    names = [] if targets else list(config.studies)
    for target in targets:
        name = Path(target).parent.name or target
        name = name if name in available else name.removeprefix("draw_")
        names += [name] if name in available else config.studies
    for name in names:
        if name not in available:
            raise OverwinterError(f"{STUDIES_FOLDER}: {unknown('study', name, available)}")
    return [available[name] for name in dict.fromkeys(names)]
