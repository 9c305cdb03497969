"""Arguments that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

from overwinter.errors import OverwinterError, unknown

StudyArgument = Annotated[str, typer.Argument(metavar="STUDY", help="A study file.")]
CoresOption = Annotated[str, typer.Option("--cores", "-c", help="A number, or 'all'.")]


def study_path(argument: str) -> Path:
    """A study's file, given by its path or, in a checkout, by its name."""
    from overwinter.pipeline.config import named_studies

    path = Path(argument)
    if path.is_file():
        return path
    named = named_studies()
    if argument in named:
        return named[argument]
    nearby = [*named, *sorted(path.parent.glob("*.y*ml"))]
    raise OverwinterError(unknown("study file", argument, nearby))
