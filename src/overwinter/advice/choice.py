"""Which kind of advice a source and its flags call for."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from overwinter.advice.families.found import Finder
from overwinter.advice.families.setup import FamilySetup
from overwinter.advice.returns import LEAST_RETURNS
from overwinter.advice.setup import file_name
from overwinter.advice.text.setup import TextSetup
from overwinter.errors import OverwinterError
from overwinter.layout import Layout
from overwinter.logs.fields import is_unset
from overwinter.logs.opening import holds_runs
from overwinter.logs.questions import refuse_questions
from overwinter.logs.runs.finding import write_index
from overwinter.logs.table import MissingColumnError
from overwinter.logs.texts import Texts, read_texts

_OF_FAMILIES = ("family_column", "family_separator", "several_families")
_MODELLED = (*_OF_FAMILIES, "skill_tokens", "episode_tokens", "rules")
_ANSWERS = ("answer_column", "answer_separator", "label_column")
_OF_CASES = (*_ANSWERS, "feedback", "kinds", "keys")
_OF_TEXT = ("text_column", "embedder")
_OF_READING = ("text_column", "time_column", "time_format", "encoding", "sheet", "tasks_per_day")


def setup_for(source: Path, given: Mapping[str, Any]) -> FamilySetup | TextSetup:
    """Unless a flag says otherwise: text with answers, or else families, or else text alone."""
    encoding = given.get("encoding")
    if source.is_dir() and not _is_repository(source) and holds_runs(source, encoding):
        index = Layout().histories / f"{file_name(source.resolve().name) or 'runs'}.folder"
        write_index(source, index)
        source = index
    elif source.is_dir():
        _refuse(given, (*_MODELLED, *_ANSWERS, *_OF_READING), "is not for a git repository")
        return TextSetup.of_repository(source, given)
    else:
        refuse_questions(source, encoding, given.get("sheet"))
    if asking := _first(given, _OF_CASES):
        _refuse(given, _MODELLED, f"is for modelled families, and {_flag(asking)} for real text")
        return TextSetup(source, given)
    families = FamilySetup(source, given)
    if asking := _first(given, _OF_FAMILIES):
        _refuse(given, _OF_TEXT, f"is for real text, and {_flag(asking)} for modelled families")
        return families
    of_text, modelled = _first(given, _OF_TEXT), _first(given, _MODELLED)
    # The tools of runs read as families too.
    is_runs = source.suffix == ".folder" or holds_runs(source, encoding)
    has_families = not is_runs and _can_read(families)
    if (of_text or not (modelled and has_families)) and _has_answers(source, given):
        _refuse(given, _MODELLED, "is for modelled families. Name them with --family-column")
        text = TextSetup(source, given)
        # Free replies never repeat, and then the families say more.
        if of_text or not has_families or text.returns.count >= LEAST_RETURNS:
            return text
    if of_text and has_families:
        raise OverwinterError(
            f"{source} has families, and no answers. To replay its text, give --answer-column "
            f"family. To model the families, leave out {_flag(of_text)}."
        )
    if of_text:
        return _found(source, _texts(source, given), given)
    try:
        families.reading  # noqa: B018 (it reads the file)
    except MissingColumnError as error:
        with suppress(MissingColumnError):
            return _found(source, _texts(source, given), given)
        raise OverwinterError(
            f"{error} If each task has a text, name it with --text-column, and what resolved it, "
            "if you have that, with --answer-column."
        ) from None
    return families


def _can_read(families: FamilySetup) -> bool:
    """Any fault is raised again if the families turn out to be needed."""
    with suppress(OverwinterError):
        return bool(families.reading)
    return False


def _has_answers(source: Path, given: Mapping[str, Any]) -> bool:
    try:
        return bool(TextSetup(source, given).reading)
    except MissingColumnError:
        return False
    except OverwinterError:
        cells = _texts(source, given, answer_column="answer").others["answer_column"]
        if any(cell.strip() not in ("", "[]") and not is_unset(cell) for cell in cells):
            raise
        return False


def _texts(source: Path, given: Mapping[str, Any], **also: Any) -> Texts:
    options = {name: given[name] for name in (*_OF_READING, "last") if name in given}
    return read_texts(source, **options, **also)


def _found(source: Path, texts: Texts, given: Mapping[str, Any]) -> FamilySetup:
    as_cases = TextSetup(source, given)
    return Finder(source, texts, as_cases.world.embedder, given, as_cases.embedder_notes).setup()


def _is_repository(folder: Path) -> bool:
    return (folder / ".git").exists() or (folder / "HEAD").is_file()


def _first(given: Mapping[str, Any], names: Iterable[str]) -> str | None:
    return next((name for name in names if name in given), None)


def _refuse(given: Mapping[str, Any], names: Iterable[str], reason: str) -> None:
    if name := _first(given, names):
        raise OverwinterError(f"{_flag(name)} {reason}.")


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"
