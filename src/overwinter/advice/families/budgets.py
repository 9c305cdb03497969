"""The budgets worth trying."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from overwinter.streams.stream import Stream
from overwinter.worlds.cycle.settings import Settings

# Each is about a quarter more than the last, so that every third one doubles. They are the same
# for every log and target, which lets a second run find its cells in the store.
_ROUND = sorted(
    {
        step * 10**power // 100
        for power in range(16)
        for step in (100, 125, 160, 200, 250, 320, 400, 500, 640, 800)
    }
)
_DOUBLING = 3
_SURVEYED = 6
_HEADROOM = 1.25


@dataclass(frozen=True)
class Budgets:
    survey: list[int]
    finer: list[int]  # with those of the survey among them

    def around(self, budget: int) -> list[int]:
        """From the surveyed budget below this one up to it, and a step more either way."""
        place = self.finer.index(budget)
        below = 1 if self.finer == self.survey else _DOUBLING + 1
        return self.finer[max(place - below, 0) : place + 2]


def all_skills_tokens(stream: Stream, world: Settings) -> int:
    """The most that the log's skills can take: a rare family never shows all of its rules."""
    skills = np.minimum(np.bincount(stream.family) * world.needs, world.rules)
    return int(skills.sum()) * world.skill_tokens


def choose_budgets(stream: Stream, world: Settings, given: Sequence[int]) -> Budgets:
    """Up to room for every skill and a context of episodes, unless the user gave their own."""
    if given:
        return Budgets(sorted(set(given)), sorted(set(given)))
    enough = _HEADROOM * all_skills_tokens(stream, world) + world.top_k * world.episode_tokens
    finer = [budget for budget in _ROUND if budget >= world.skill_tokens]
    top = bisect_left(finer, enough)
    return Budgets(finer[top::-_DOUBLING][:_SURVEYED][::-1], finer)
