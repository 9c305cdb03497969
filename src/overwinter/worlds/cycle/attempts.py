"""Try a context on a task's needs.

A need is *served* if its entry is shown, whole and up to date. Luck then decides whether it is
*met*. Most needs are served, so an attempt lists only the others, as shortfalls.
"""

from collections.abc import Callable, Sequence
from operator import attrgetter

from overwinter.memory.entry import Entry
from overwinter.worlds.cycle.draws import Draws
from overwinter.worlds.cycle.script import Need
from overwinter.worlds.cycle.settings import Settings

# What a need found in the context. Plain integers, as an enum is slow in this loop.
WHOLE, SHRUNKEN, STALE, ABSENT = range(4)

Shortfall = tuple[Need, int, bool]  # a need, what it found, and whether luck met it anyway
Attempt = Callable[[Sequence[Need], Sequence[Entry]], list[Shortfall]]

_WRITTEN_AT = attrgetter("written_at")


def attempt_under(settings: Settings, draws: Draws) -> Attempt:
    """Make the function that tries a context."""
    has_copies = settings.gives_new_keys

    def attempt(needs: Sequence[Need], context: Sequence[Entry]) -> list[Shortfall]:
        shortfalls = []
        if has_copies:  # of several copies of a skill, the agent follows the newest
            context = sorted(context, key=_WRITTEN_AT, reverse=True)
        for need in needs:
            key = _first_copy(need.key, context, draws) if has_copies else need.key
            for entry in context:
                if entry.key == key:
                    if entry.written_at < need.changed_at:
                        shortfalls.append((need, STALE, need.luck < settings.p_stale))
                    elif entry.fidelity != 1.0:
                        is_met = need.luck < settings.chance(float(entry.fidelity))
                        shortfalls.append((need, SHRUNKEN, is_met))
                    break
            else:
                shortfalls.append((need, ABSENT, need.luck < settings.p_without))
        return shortfalls

    return attempt


def _first_copy(key: int, context: Sequence[Entry], draws: Draws) -> int:
    """The key under which the context first shows a rule's skill, or else the rule's own."""
    copies = draws.skill_keys.get(key, ())
    for entry in context:
        if entry.key in copies:
            return entry.key
    return key
