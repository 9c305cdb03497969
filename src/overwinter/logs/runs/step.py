"""The common form of all exports: steps, each of which belongs to a run."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple


class UserRequest(NamedTuple):
    text: str
    source: str  # where it was found, for the note
    is_guess: bool = False  # true if no field of the input was clearly the request


class RunStep(NamedTuple):
    """A span, an observation, a message or a transcript. A run's steps need not be adjacent."""

    export: str  # the format's name
    run: Hashable
    time: str  # as it was written, or ""
    order: int  # within its run; the earliest is the lowest
    fields: Mapping[str, Any]  # what a user can name as a column
    request: UserRequest | None = None
    tools: Sequence[str] = ()
    outcome: float | None = None  # 0 is a failure; a run takes the lowest of its steps
    time_source: str = ""


def objects(value: Any) -> list[dict[str, Any]]:
    """The dicts in a list. Anything else gives an empty list, since exports can be malformed."""
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def part(value: Any, *keys: str) -> dict[str, Any]:
    """The first of these keys' values that is a dict, or else an empty dict."""
    found = (value.get(key) for key in keys) if isinstance(value, dict) else ()
    return next((each for each in found if isinstance(each, dict)), {})


def word(value: Mapping[str, Any], *keys: str) -> str:
    """The first of these keys' values that is text, or "". The decoder keeps numbers as text."""
    for key in keys:
        if (found := value.get(key)) and isinstance(found, str):
            return found
    return ""
