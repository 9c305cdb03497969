"""Errors that a user can fix, shown as one message with no traceback."""

import os
from collections.abc import Iterable
from difflib import get_close_matches


class OverwinterError(Exception):
    """An error that the user can fix. Its message says what is wrong, where, and what to do."""


class LimitError(Exception):
    """A check found something that a policy cannot do, but can work without."""


class InapplicableError(Exception):
    """A check that does not concern this kind of policy, and is left out."""


def unknown(noun: str, name: object, known: Iterable[object]) -> str:
    """Say that `name` is not one of `known`, with the nearest spelling or else all of them."""
    choices = [str(choice) for choice in known]
    by_lower_case = {choice.lower(): choice for choice in choices}
    nearest = get_close_matches(str(name).lower(), by_lower_case, n=1)
    if nearest:
        hint = f"Did you mean '{by_lower_case[nearest[0]]}'?"
    elif choices:
        hint = f"Choose from: {', '.join(choices)}."
    else:
        hint = "There are none here."
    return f"unknown {noun} '{name}'. {hint}"


def require_unix() -> None:
    """Refuse to run on Windows, since jobs need `fork`, signals and `flock`."""
    if not hasattr(os, "fork"):
        raise OverwinterError("Overwinter needs Linux or macOS. On Windows, run it in WSL.")
