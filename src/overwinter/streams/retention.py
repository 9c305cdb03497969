"""Retention metrics and curves, from a stream and the quality of its tasks."""

from dataclasses import dataclass

import numpy as np

from overwinter.arrays import Floats, Ints, Mask
from overwinter.measures import Result, mean_by, mean_or_none
from overwinter.streams.silence import Returns, nearest_mark

_RECOVERY_TASKS = 20
_PROGRESS_POINTS = 24


@dataclass(frozen=True, eq=False)
class Windows:
    """The tasks that each metric is taken over."""

    returns: Returns
    just_back: Mask
    active: Mask


def measure_retention(windows: Windows, quality: Floats, found_all: Mask) -> Result:
    """`found_all` marks the tasks that had all their skills in context, up to date."""
    returns = windows.returns
    after_silence = returns.silence > 0
    recovering = (returns.since_return >= 0) & (returns.since_return < _RECOVERY_TASKS)
    return Result(
        metrics={
            "post_reactivation": mean_or_none(quality[windows.just_back]),
            "active": mean_or_none(quality[windows.active]),
            "overall": mean_or_none(quality),
            "recovery_tasks": mean_or_none(tasks_until(found_all, returns.latest_return)),
        },
        curves={
            "retention": mean_by(
                nearest_mark(returns.silence[after_silence]), quality[after_silence]
            ),
            "recovery": mean_by(returns.since_return[recovering] + 1, quality[recovering]),
            "progress": mean_by(part_ends(len(quality)), quality),
        },
    )


def tasks_until(found: Mask, spell: Ints) -> Ints:
    """For each spell, its tasks before the first that is `found`: all of them if none is.

    `spell` numbers each task's spell, and is negative for a task in none.
    """
    inside = np.flatnonzero(spell >= 0)
    spells, spell_of = np.unique(spell[inside], return_inverse=True)
    first_found = np.full(len(spells), len(spell))
    np.minimum.at(first_found, spell_of[found[inside]], inside[found[inside]])
    return np.bincount(spell_of[inside < first_found[spell_of]], minlength=len(spells))


def part_ends(tasks: int) -> Ints:
    """Split a stream into equal parts. For each task, the end of its part."""
    width = -(-tasks // _PROGRESS_POINTS)
    return np.minimum((np.arange(tasks) // width + 1) * width, tasks)
