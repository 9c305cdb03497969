"""Guess which skills a task needed, from its quality alone."""

from collections.abc import Sequence

from overwinter.memory.entry import Entry
from overwinter.memory.policies.perennial.eviction import Evictor
from overwinter.memory.policies.perennial.life_table import Found
from overwinter.memory.policy import Task

_NEAR = 0.25  # the top share of a task's range of similarities, where a skill counts as needed


def likely_needs(
    task: Task, went_well: bool, shown: Sequence[Entry], lessons: Sequence[Entry], evictor: Evictor
) -> dict[int, Found]:
    """Guess the needed skills, by key. `shown` is the context's skills, and `lessons` the new ones.

    `shown` must be nearest first. A shown skill was needed if the task went well and the skill is
    among the nearest. A new one was needed if it is that near, or if its key is known.
    """
    if not shown and not lessons:
        return {}
    similarity = task.query.dot
    ends = [similarity(skill.vector) for skill in (*shown[:1], *shown[-1:], *lessons)]
    nearest = max(ends)
    near = nearest - _NEAR * (nearest - min(ends))

    needs: dict[int, Found] = {}
    if went_well:
        for skill in shown:
            if similarity(skill.vector) < near:
                break
            needs[skill.key] = "sound"
    for lesson in lessons:
        key = lesson.key
        if any(skill.key == key for skill in shown):
            needs[key] = "stale"  # it was there, and had to be learned again
        elif key in evictor.skills or key in evictor.ghosts or similarity(lesson.vector) >= near:
            needs[key] = "missing"
    return needs
