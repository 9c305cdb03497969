"""The scripted agent. In order, it survives, follows advice, climbs the technology tree, explores.

It cannot be distracted: text harms it only by displacing observations, or by being followed. It
even follows advice to make a tool that it holds, which works against a careless keeper.
"""

import random
import zlib
from collections.abc import Iterator
from dataclasses import dataclass

from overwinter.worlds.crafter.agents.belief import Belief, believe
from overwinter.worlds.crafter.agents.skills import Skills, explore
from overwinter.worlds.crafter.context import Context
from overwinter.worlds.crafter.game_rules import ACTIONS, GOALS

_REMEDIES = {"collect_drink": "drink", "eat_cow": "food", "wake_up": "energy"}
_URGENT, _LOW = 2, 7  # levels of a vital, out of 9
_SPARE_WOOD, _AT_HAND = 5, 3
_WHIM = 0.1  # the chance to try a goal that leaves no trace; best with no memory, on tuning seeds


@dataclass(frozen=True)
class Scripted:
    """The scripted agent. Weak, capable and strong differ only in how well they execute."""

    slips: float  # the share of actions that are random
    foresight: int  # tiles searched for a route

    def __call__(self, context: Context) -> str:
        # Seeded by the observation, so that two policies share their luck until their games differ.
        dice = random.Random(zlib.crc32(context.current.encode()))
        if dice.random() < self.slips:
            return ACTIONS[int(dice.random() * len(ACTIONS))]
        belief = believe(context)
        actions = map(Skills(belief, self.foresight).pursue, _agenda(belief, dice.random()))
        return next(filter(None, actions), None) or explore(belief, dice)


SETTINGS = {"weak": Scripted(0.85, 1), "capable": Scripted(0.25, 12), "strong": Scripted(0, 60)}


def _agenda(belief: Belief, whim: float) -> Iterator[str]:
    yield from (f"defeat_{foe}" for foe in ("zombie", "skeleton") if belief.is_within(foe, 1))
    yield from (goal for goal, vital in _REMEDIES.items() if belief.held(vital) <= _URGENT)
    yield from (goal for goal in belief.advice if goal not in belief.done)
    if belief.held("wood") < _SPARE_WOOD and belief.is_within("tree", _AT_HAND):
        yield "collect_wood"
    yield from (goal for goal in GOALS if goal not in belief.done and _is_due(goal, belief, whim))


def _is_due(goal: str, belief: Belief, whim: float) -> bool:
    """Whether to try a goal that the context does not report as done."""
    if belief.recalls_all:
        return True
    verb, _, thing = goal.partition("_")
    if goal in _REMEDIES:
        return belief.held(_REMEDIES[goal]) <= _LOW
    if thing in ("table", "furnace", "plant") and verb == "place" and thing in belief.places:
        return False
    match goal:
        case "place_table":
            return not belief.held("wood_pickaxe")
        case "place_plant":
            return bool(belief.held("sapling"))
        # These leave no lasting trace, so trying them at every chance would crowd out all else.
        case "collect_sapling":
            return whim < _WHIM and belief.now.ahead == "grass" and "plant" not in belief.places
        case "place_stone":
            return whim < _WHIM and bool(belief.held("stone"))
    return verb == "place" or not belief.held(thing)
