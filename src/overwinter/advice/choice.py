"""Which kind of advice a source and its flags call for."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from overwinter.advice.setup import Setup, file_name
from overwinter.advice.text.setup import TextSetup
from overwinter.errors import OverwinterError
from overwinter.layout import Layout
from overwinter.logs.opening import MissingColumnError, holds_runs
from overwinter.logs.runs.folder import write_index

_MODELLED = (
    *("family_column", "family_separator", "several_families"),
    *("skill_tokens", "episode_tokens", "rules"),
)
_COLUMNS = ("text_column", "answer_column", "answer_separator", "label_column")
_OF_TEXT = (*_COLUMNS, "feedback", "kinds", "keys", "embedder")
_OF_FILES = (*_COLUMNS, "time_column", "time_format", "encoding", "sheet", "tasks_per_day")


def setup_for(source: Path, given: Mapping[str, Any]) -> Setup | TextSetup:
    """Text is replayed wherever there is text, unless a flag asks for modelled families."""
    if source.is_dir() and not _is_repository(source) and holds_runs(source):
        index = Layout().histories / f"{file_name(source.resolve().name) or 'runs'}.folder"
        write_index(source, index)
        source = index
    elif source.is_dir():
        _refuse(given, (*_MODELLED, *_OF_FILES), "is not for a git repository")
        return TextSetup.of_repository(source, given)
    if asking := next((name for name in _OF_TEXT if name in given), None):
        _refuse(given, _MODELLED, f"is for modelled families, and {_flag(asking)} for real text")
        return TextSetup(source, given)
    families = Setup(source, given)
    if given.keys().isdisjoint(_MODELLED):
        with suppress(MissingColumnError):
            if (text := TextSetup(source, given)).reading:
                return text
    try:
        families.reading  # noqa: B018 (it reads the file)
    except MissingColumnError as error:
        hint = " To replay real text, name --text-column and --answer-column."
        raise OverwinterError(f"{error}{hint * given.keys().isdisjoint(_MODELLED)}") from None
    return families


def _is_repository(folder: Path) -> bool:
    return (folder / ".git").exists() or (folder / "HEAD").is_file()


def _refuse(given: Mapping[str, Any], names: Iterable[str], reason: str) -> None:
    for name in (name for name in names if name in given):
        raise OverwinterError(f"{_flag(name)} {reason}.")


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"
