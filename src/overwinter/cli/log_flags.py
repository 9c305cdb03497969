"""The flags that say how to read a log and what the agent is like."""

import functools
import inspect
from collections.abc import Callable, Collection
from typing import Annotated, Any, Literal

import typer

from overwinter.errors import OverwinterError
from overwinter.logs.options import SeveralFamilies, TimeFormat

_MOST = 10**9


def _dormancy(text: str | None) -> int | str | None:
    from overwinter.streams.silence import check_dormancy

    if text is None:
        return None
    try:
        if (tasks := int(text)) >= 0:
            return tasks
    except ValueError:
        text = text.strip().lower()
    try:
        check_dormancy(text)
    except ValueError as error:
        raise typer.BadParameter(str(error).replace("`dormancy`", "it")) from None
    return text


# Each has the name of the study file's key that it sets, and none has a default of its own.
_FLAGS: dict[str, tuple[Any, str, dict[str, Any]]] = {
    "text_column": (str, "The column with the task's text, if not 'text'.", {}),
    "answer_column": (str, "The column with what resolved it, if not 'answer'.", {}),
    "answer_separator": (str, "What stands between several answers in one cell.", {}),
    "label_column": (str, "A column that the agent knows before each task.", {}),
    "feedback": (
        Literal["notes", "outcome", "none"],
        "The agent learns which notes helped (the default), only the outcome, or nothing.",
        {},
    ),
    "kinds": (bool, "Whether it tells a lesson after a miss from an episode (default: yes).", {}),
    "keys": (
        Literal["fresh", "stable"],
        "A new key for each note (default), or one an answer.",
        {},
    ),
    "embedder": (str, "minilm (the default), lexical, endpoint:MODEL or file.py:function.", {}),
    "skill_tokens": (int, "Without text: the size of a skill.", {"min": 1, "max": _MOST}),
    "episode_tokens": (int, "Without text: the size of an episode.", {"min": 1, "max": _MOST}),
    "rules": (int, "Without text: skills per family.", {"min": 1, "max": 100}),
    "top_k": (int, "Entries that a context can have.", {"min": 1, "max": 1000}),
    "dormancy": (
        str,
        "A longer silence ends in a return: tasks (default 100), or a time such as 90d, 2w or 1y.",
        {"callback": _dormancy, "metavar": "TASKS|TIME"},
    ),
    "family_column": (str, "Without text: the column with the kind of task, if not 'family'.", {}),
    "family_separator": (str, "Without text: what stands between several families in a cell.", {}),
    "several_families": (
        SeveralFamilies,
        "Without text: a row with several is a task of the first (default), or a task of each.",
        {},
    ),
    "time_column": (str, "The column with the time, if not 'time'.", {}),
    "time_format": (TimeFormat, "How to read times that are ambiguous.", {}),
    "encoding": (str, "Of a text file that is not UTF-8, such as cp1252 or utf-16.", {}),
    "sheet": (str, "The workbook's sheet, if several hold a log.", {}),
    "tasks_per_day": (float, "The pace of a log that has no times.", {"min": 1e-6, "max": _MOST}),
    "last": (int, "Keep only this many of the latest tasks.", {"min": 1}),
}


def with_log_flags(command: Callable[..., None], only: Collection[str] = ()) -> Callable[..., None]:
    """Offers the flags in place of the command's `given`, which gets those that the user set."""
    flags = {name: flag for name, flag in _FLAGS.items() if not only or name in only}

    @functools.wraps(command)
    def flagged(**arguments: Any) -> None:
        values = {name: arguments.pop(name) for name in flags}
        for name, value in values.items():
            if value != value:  # NaN passes every range check
                raise OverwinterError(f"--{name.replace('_', '-')} must be a number.")
        command(**arguments, given={name: v for name, v in values.items() if v is not None})

    own = [p for p in inspect.signature(command).parameters.values() if p.name != "given"]
    added = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=None,
            annotation=Annotated[kind | None, typer.Option(help=text, **limits)],
        )
        for name, (kind, text, limits) in flags.items()
    ]
    flagged.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
    flagged.__annotations__ = {each.name: each.annotation for each in [*own, *added]}
    return flagged
