"""How long a silence must be to end in a return: a number of tasks, or a time such as `30d`."""

import re
from typing import Annotated

import numpy as np
from annotated_types import Ge

from overwinter.arrays import Floats, Ints, Mask

Dormancy = Annotated[int, Ge(0)] | str
UNITS = {"h": ("hour", 1 / 24), "d": ("day", 1), "w": ("week", 7), "y": ("year", 365)}
_TIME = re.compile(rf"([0-9]{{1,9}}(?:\.[0-9]{{1,9}})?)([{''.join(UNITS)}])")
_ROUNDING = 1e-9  # days, so that a job which runs every 30 days does not pass `30d` by chance


def check_dormancy(dormancy: Dormancy) -> None:
    if isinstance(dormancy, str) and not _TIME.fullmatch(dormancy):
        raise ValueError(
            "`dormancy` is a number of tasks, or a time in hours, days, weeks or years such as "
            f"12h, 90d, 2w or 1y, and not {dormancy!r:.40}"
        )


def ends_dormancy(silence: Ints, day: Floats, dormancy: Dormancy) -> Mask:
    """The tasks that are returns. `silence` is in tasks, and -1 where nothing came before."""
    if not isinstance(dormancy, str):
        return silence > dormancy
    days = float(dormancy[:-1]) * UNITS[dormancy[-1]][1]
    return (silence >= 0) & (silent_days(silence, day) > days + _ROUNDING)


def silent_days(silence: Ints, day: Floats) -> Floats:
    """The length of each task's silence, in days."""
    return day - day[np.arange(len(day)) - silence - 1]
