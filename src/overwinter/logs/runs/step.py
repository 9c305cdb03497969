"""What every export is reduced to."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple


class Request(NamedTuple):
    text: str
    source: str  # where it was found, for the note
    is_guess: bool = False  # a structured input with no field that is plainly the request


class Step(NamedTuple):
    """A span, an observation, a message or a whole transcript. Those of a run may lie apart."""

    export: str  # the format's name
    run: Hashable
    time: str  # as it was written, or ""
    order: int  # within its run; the earliest is the lowest
    fields: Mapping[str, Any]  # what a user can name as a column
    request: Request | None = None
    tools: Sequence[str] = ()
    outcome: float | None = None  # from 0 for a failure; a run has the lowest of its steps'
    time_source: str = ""


def objects(value: Any) -> list[dict[str, Any]]:
    """The objects in what should be a list of them. An export may hold anything."""
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def part(value: Any, *keys: str) -> dict[str, Any]:
    """The first of these that is an object, or an empty one."""
    found = (value.get(key) for key in keys) if isinstance(value, dict) else ()
    return next((each for each in found if isinstance(each, dict)), {})


def word(value: Mapping[str, Any], *keys: str) -> str:
    """The first of these that is text. Numbers are text too, as they were decoded."""
    for key in keys:
        if (found := value.get(key)) and isinstance(found, str):
            return found
    return ""
