"""Kinds of context, by which of its notes are right. An agent has a rate of success for each."""

from collections.abc import Sequence
from typing import Literal, get_args

ContextKind = Literal[
    "all_right", "most_right", "first_right", "second_right", "later_right", "none_right"
]
CONTEXT_KINDS: tuple[ContextKind, ...] = get_args(ContextKind)
_BY_PLACE: tuple[ContextKind, ...] = ("first_right", "second_right", "later_right")


def kind_of(is_right: Sequence[bool]) -> ContextKind:
    """Where the right notes are no majority, the place of the first of them decides."""
    if not any(is_right):
        return "none_right"
    if 2 * sum(is_right) > len(is_right):
        return "all_right" if all(is_right) else "most_right"
    return _BY_PLACE[min(is_right.index(True), len(_BY_PLACE) - 1)]
