"""The limits of a live memory, and the checks of what a caller gives it."""

import json
from collections.abc import Mapping
from numbers import Integral
from typing import Any

import numpy as np

from overwinter.errors import OverwinterError

LONGEST_TEXT = 100_000  # characters of a note, a cue or a query
LONGEST_NAME = 500  # characters of a key or a namespace; PostgreSQL indexes little more
LONGEST_METADATA = 10_000  # characters of JSON
MOST_NOTES = 250_000  # held in one namespace
REPORT_WITHIN = 1_000  # later recalls, after which a report is ignored
CHECKPOINT_EVERY = 1_000  # calls; it bounds what opening has to replay
WORTH_A_CHECKPOINT = 50  # calls, on closing
WAIT_SECONDS = 60  # for another process to finish its call


def checked_text(name: str, value: object, longest: int, *, may_be_blank: bool = False) -> str:
    if not isinstance(value, str):
        raise OverwinterError(f"{name} must be a string, not {value!r:.60}.")
    if len(value) > longest:
        raise OverwinterError(
            f"{name} has {len(value):,} characters, and the limit is {longest:,}."
        )
    if not may_be_blank and not value.strip():
        raise OverwinterError(f"{name} is empty.")
    return str.__str__(value)  # a plain string, also of a subclass


def checked_flag(name: str, value: object) -> bool | None:
    if not isinstance(value, bool | np.bool_ | None):
        raise OverwinterError(f"`{name}` must be True or False, not {value!r:.60}.")
    return None if value is None else bool(value)


def check_batch(notes: int) -> None:
    if notes > MOST_NOTES:
        raise OverwinterError(f"at most {MOST_NOTES:,} notes can be written at once.")


def checked_metadata(name: str, given: object) -> dict[str, Any]:
    """Return a copy that is the same after it has been stored."""
    try:
        if not isinstance(given, Mapping) or not all(isinstance(field, str) for field in given):
            raise TypeError
        text = json.dumps(dict(given), allow_nan=False, ensure_ascii=False)
    except (TypeError, ValueError, RecursionError):
        raise OverwinterError(
            f"`{name}` must map names to strings, numbers, booleans or lists, not {given!r:.60}."
        ) from None
    checked_text(f"`{name}`, as JSON,", text, LONGEST_METADATA)
    copy: dict[str, Any] = json.loads(text)
    if name == "where" and any(isinstance(value, dict) for value in copy.values()):
        raise OverwinterError(
            "`where` has no operators. Give each name a value, or a list of them."
        )
    return copy


def checked_count(name: str, value: object, least: int) -> int:
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral)
        or not least <= int(value) < 2**62
    ):
        raise OverwinterError(
            f"`{name}` must be a whole number from {least} up, not {value!r:.60}."
        )
    return int(value)
