"""Where in a stream a family is active, silent or just back."""

import re
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from annotated_types import Ge

from overwinter.arrays import Floats, Ints, Mask

# How long a silence must be to end in a return: a number of tasks, or a time such as `30d`.
Dormancy = Annotated[int, Ge(0)] | str
UNITS = {"h": ("hour", 1 / 24), "d": ("day", 1), "w": ("week", 7), "y": ("year", 365)}
_TIME = re.compile(rf"([0-9]{{1,9}}(?:\.[0-9]{{1,9}})?)([{''.join(UNITS)}])")
_ROUNDING = 1e-9  # days, so that a job which runs every 30 days does not pass `30d` by chance

# Silences are grouped at the nearest of these round numbers, on a log scale.
_MARKS = np.unique([int(step * 10**power) for power in range(8) for step in (1, 1.5, 2, 3, 5, 7)])


def check_dormancy(dormancy: Dormancy) -> None:
    if isinstance(dormancy, str) and not _TIME.fullmatch(dormancy):
        raise ValueError(
            "`dormancy` is a number of tasks, or a time in hours, days, weeks or years such as "
            f"12h, 90d, 2w or 1y, and not {dormancy!r:.40}"
        )


def ends_dormancy(silence: Ints, day: Floats, dormancy: Dormancy, at: Ints | None = None) -> Mask:
    """The tasks that are returns. `silence` is in tasks, and -1 where nothing came before."""
    if not isinstance(dormancy, str):
        return silence > dormancy
    days = float(dormancy[:-1]) * UNITS[dormancy[-1]][1]
    return (silence >= 0) & (silent_days(silence, day, at) > days + _ROUNDING)


def silent_days(silence: Ints, day: Floats, at: Ints | None = None) -> Floats:
    """The length of each silence, in days. They end `at` these tasks: by default, one at each."""
    at = np.arange(len(day)) if at is None else at
    return day[at] - day[at - silence - 1]


@dataclass(frozen=True, eq=False)
class Returns:
    """Each task's silence, and its place after its family's latest return."""

    silence: Ints  # other families' tasks since this family's last; -1 at its first
    is_return: Mask
    since_return: Ints  # the family's own tasks since its latest return; -1 before any
    latest_return: Ints  # the time of that return; -1 before any


def find_returns(family: Ints, dormancy: Dormancy, day: Floats) -> Returns:
    """A return is a family's first task after a silence longer than `dormancy`."""
    earlier = nth_previous(family, 1)
    silence = np.where(earlier >= 0, np.arange(len(family)) - earlier - 1, -1)
    is_return = ends_dormancy(silence, day, dormancy)

    order = np.argsort(family, kind="stable")
    place = np.arange(len(family))
    start = np.maximum.accumulate(np.where((is_return | (earlier < 0))[order], place, 0))
    has_returned = is_return[order][start]
    since_return, latest_return = np.empty_like(place), np.empty_like(place)
    since_return[order] = np.where(has_returned, place - start, -1)
    latest_return[order] = np.where(has_returned, order[start], -1)
    return Returns(silence, is_return, since_return, latest_return)


def find_active(family: Ints, at_least: int, window: int) -> Mask:
    """Tasks whose family had `at_least` of the `window` tasks before them."""
    earlier = nth_previous(family, at_least)
    active: Mask = (earlier >= 0) & (np.arange(len(family)) - earlier <= window)
    return active


def nth_previous(family: Ints, n: int) -> Ints:
    """The time of the same family's `n`th task before each task, or -1."""
    order = np.argsort(family, kind="stable")
    later, earlier = order[n:], order[:-n]
    previous = np.full(len(family), -1)
    previous[later] = np.where(family[later] == family[earlier], earlier, -1)
    return previous


def nearest_mark(silence: Ints) -> Ints:
    edges = np.sqrt(_MARKS[:-1] * _MARKS[1:].astype(float))
    marks: Ints = _MARKS[np.searchsorted(edges, silence)]
    return marks
