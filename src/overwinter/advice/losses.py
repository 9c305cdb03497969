"""A replay's losses, in words."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from overwinter.advice.plain import counted, paragraph, shortened, table
from overwinter.streams.silence import nth_previous
from overwinter.worlds.cycle.explanation import SkillHistory

_LOSSES_SHOWN = 10


class Setback(NamedTuple):
    """What a family lost between two of its tasks, and needed later."""

    family: int
    skills: int
    lost_at: int  # the first of them
    needed_at: int
    missed: int


def setbacks(played: SkillHistory) -> list[Setback]:
    """The costliest first."""
    previous = nth_previous(played.stream.family, 1)
    by_silence = defaultdict(list)
    for loss in played.losses:
        if loss.missed_at:
            back = loss.missed_at[0]
            while previous[back] > loss.time:
                back = previous[back]
            by_silence[back].append(loss)
    found = [
        Setback(
            family=losses[0].family,
            skills=len(losses),
            lost_at=losses[0].time,
            needed_at=min(loss.missed_at[0] for loss in losses),
            missed=sum(len(loss.missed_at) for loss in losses),
        )
        for losses in by_silence.values()
    ]
    return sorted(found, key=lambda each: (-each.missed, -each.skills, each.lost_at))


def tell_losses(played: SkillHistory, families: Sequence[int]) -> str:
    """The totals, then the main losses of `families`, or of all if none is given."""
    if not played.needs:
        return "No task needed a skill that had been learned before, so no loss cost anything."
    missed = int(played.missed.sum())
    totals = paragraph(
        f"Tasks needed a skill that had been learned before {counted(played.needs, 'time')}.",
        f"It had been lost in {missed:,} of them ({missed / played.needs:.0%}), and was held but "
        f"not retrieved in {played.unretrieved:,} ({played.unretrieved / played.needs:.0%}).",
        f"Memory lost a skill {counted(len(played.losses), 'time')}, and "
        f"{sum(bool(loss.missed_at) for loss in played.losses):,} of those were needed again."
        if played.losses
        else "Memory never lost a skill.",
    )
    chosen = [each for each in setbacks(played) if not families or each.family in families]
    if not chosen:
        return totals + ("\n\nNone of that fell on the chosen families." if missed else "")
    rows = [
        [
            shortened(played.stream.names[each.family]),
            f"{each.skills}",
            f"{played.when(each.lost_at)}, task {each.lost_at:,}",
            f"{played.when(each.needed_at)}, task {each.needed_at:,}",
            f"{each.missed:,}",
        ]
        for each in chosen[:_LOSSES_SHOWN]
    ]
    header = ["Family", "Skills", "Lost from", "Needed again", "Needs missed"]
    return (
        f"{totals}\n\nThe costliest losses ({len(rows)} of {len(chosen):,}):\n{table(header, rows)}"
    )
