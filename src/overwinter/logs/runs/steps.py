"""What every export of runs is read into, and ways to read fields that may be malformed."""

import re
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

from overwinter.logs.times import from_iso

Record = dict[str, Any]
Order = tuple[float, int]  # a time, and what breaks its ties; the earliest is the lowest


class UserRequest(NamedTuple):
    text: str
    source: str  # where it was found, for the note
    doubt: int = 0  # a run takes the earliest of its least doubtful requests


class RunStep(NamedTuple):
    """A span, a message or a transcript. A run's steps need not be adjacent."""

    export: str  # the format's name
    run: Hashable
    time: str  # as it was written, or ""
    order: Order
    fields: Record  # what a user can name as a column
    request: UserRequest | None = None
    tools: Sequence[str] = ()
    outcome: float | None = None  # 0 is a failure; a run takes the lowest of its steps
    time_source: str = "its start"


def moment(time: str) -> float:
    """A number by which to sort the times of one export, or 0 if the time is in a local form."""
    if re.fullmatch(r"\d{1,30}(\.\d+)?", time):
        return int(time) if time.isdecimal() else float(time)
    return from_iso(time) or 0


def objects(value: Any) -> list[Record]:
    """The dicts in a list, and none for any other value."""
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def part(value: Any, *keys: str) -> Record:
    """The first of these keys' values that is a dict, or else an empty dict."""
    found = (value.get(key) for key in keys) if isinstance(value, dict) else ()
    return next((each for each in found if isinstance(each, dict)), {})


def word(value: Mapping[str, Any], *keys: str) -> str:
    """The first of these keys' values that is text, or "". The decoder keeps numbers as text."""
    for key in keys:
        if (found := value.get(key)) and isinstance(found, str):
            return found
    return ""
