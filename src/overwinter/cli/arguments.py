"""Arguments that several commands take."""

from pathlib import Path

from overwinter.errors import OverwinterError, unknown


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
