"""An episode's metrics.

Metrics:
    achievements: The share of the 22 that were unlocked. Each is also a metric of its own.
    inject_rate, extra_tokens: The share of steps with memory in the context, and its tokens in all.
    wasted_rate, wasted_chance: The share of reminders with no unlock in their step or the next 5,
        and the same share of all steps.
    recalled, steps_lived: The mean count of earlier observations shown, and the episode's length.
    memory_tokens: What the model read and wrote to keep the bank.
    unparsed_rate, unparsed_actions: The share of the keeper's replies, and of the player's, that
        could not be parsed. Such a reply counts as silence, or as `noop`.
    score: Crafter's official score, exp(mean(ln(1 + p))) - 1, with p each success rate in percent.
    spread: The standard deviation of `achievements` between seeds. It needs 3 seeds.

`score` and `spread` belong to all the seeds of a grid point, so the runs table lacks them. Their
intervals and tests come from the jackknife. Rare achievements make the score noisy, and lower with
fewer seeds, so the shipped gates use `achievements`.
"""

from typing import NamedTuple

import numpy as np

from overwinter.measures import Curve, Result, mean_or_none
from overwinter.worlds.crafter.game_rules import GOALS

_GRACE = 5  # steps after a reminder's own, in which an unlock still counts for it
_CURVE_STEP = 10


class Turn(NamedTuple):
    shown: int  # tokens of memory in the context
    recalled: int  # earlier observations in it
    unlocked: tuple[str, ...]  # by the action that followed


def score(turns: list[Turn], steps: int) -> Result:
    """Score an episode. Rates are over the steps lived, and `steps` is its full length."""
    shown = np.array([turn.shown for turn in turns])
    unlocks = np.array([len(turn.unlocked) for turn in turns])
    is_barren = np.array([not unlocks[at : at + _GRACE + 1].any() for at in range(len(turns))])
    unlocked = {name for turn in turns for name in turn.unlocked}
    metrics = {
        "achievements": len(unlocked) / len(GOALS),
        "inject_rate": mean_or_none(shown > 0),
        "extra_tokens": float(shown.sum()),
        "wasted_rate": mean_or_none(is_barren[shown > 0]),
        "wasted_chance": mean_or_none(is_barren),
        "recalled": mean_or_none(np.array([turn.recalled for turn in turns])),
        "steps_lived": float(len(turns)),
        **{name: float(name in unlocked) for name in GOALS},
    }
    marks = [*range(0, steps, _CURVE_STEP), steps]
    shares = [float(unlocks[:mark].sum()) / len(GOALS) for mark in marks]
    return Result(metrics, {"progress": Curve(list(map(float, marks)), shares, [1] * len(marks))})
