"""What the parameters predict, with no simulation. docs/methods/laws.md derives each formula."""

import math
from typing import NamedTuple

import numpy as np

from overwinter.worlds.cycle.draws import FOLLOW_UP_REACH
from overwinter.worlds.cycle.settings import Settings


def lru_idle_bound(settings: Settings, budget: int) -> int:
    """The most tasks that can pass an entry by, unused, with LRU still holding it."""
    smallest = min(settings.skill_tokens, settings.episode_tokens)
    return max(budget - smallest, 0) // settings.episode_tokens


def success_after_halvings(settings: Settings, halvings: float) -> float:
    fidelity: float = settings.halving_fidelity**halvings
    return settings.p_without + (settings.p_with - settings.p_without) * fidelity


def acquisition_tasks(settings: Settings) -> float | None:
    """The expected tasks, from cold, before one finds all its skills. None if that never comes.

    A Markov chain on the number of rules known, which never falls, so it solves backwards.
    """
    if not settings.distil:
        return None
    rules, needs, distil = settings.rules, settings.needs, settings.distil
    expected = [0.0] * (rules + needs + 1)
    for known in reversed(range(rules)):
        onward = np.zeros(needs + 1)  # the chance to fall short and learn so many rules
        for lacking in range(1, needs + 1):
            ways = math.comb(rules - known, lacking) * math.comb(known, needs - lacking)
            for learned in range(lacking + 1):
                luck = distil**learned * (1 - distil) ** (lacking - learned)
                onward[learned] += (
                    ways / math.comb(rules, needs) * math.comb(lacking, learned) * luck
                )
        later = onward[1:] @ expected[known + 1 : known + needs + 1]
        expected[known] = float((onward.sum() + later) / (1 - onward[0]))
    return expected[0]


class VisitValues(NamedTuple):
    """Quality above `p_without`, summed over one visit."""

    skills: float  # from having every skill throughout
    relearning: float  # the part of that which is lost by starting cold
    episodes: float  # from having the episodes that follow-ups need

    @property
    def cold(self) -> float:
        return self.skills - self.relearning + self.episodes


def visit_values(settings: Settings, visit: int) -> VisitValues:
    gain = settings.p_with - settings.p_without
    episode_weight = np.full(visit, settings.follow_up / (settings.needs + 1))
    episode_weight[0] = 0  # a visit's first task has nothing to follow up
    learning_rate = settings.distil * settings.needs / settings.rules
    unknown = (1 - learning_rate) ** np.arange(visit)
    return VisitValues(
        skills=gain * float((1 - episode_weight).sum()),
        relearning=gain * float((1 - episode_weight) @ unknown),
        episodes=gain * float(episode_weight.sum()),
    )


def overall_if_forgetting(settings: Settings, visit: int) -> float:
    """For a memory that holds a visit's work, and nothing from one visit to the next."""
    return settings.p_without + visit_values(settings, visit).cold / visit


def overall_if_owning(settings: Settings, budget: int, visit: int, cycles: float) -> float:
    """For a memory that never gives up one family's skills for another's, or for an episode."""
    values = visit_values(settings, visit)
    housed = min(1.0, budget / _all_skill_tokens(settings))
    spare_episodes = max(budget - _all_skill_tokens(settings), 0) // settings.episode_tokens
    recalled = min(1.0, spare_episodes / FOLLOW_UP_REACH)
    later_visit = housed * values.skills + recalled * values.episodes
    total = housed * values.cold + (cycles - 1) * later_visit
    return settings.p_without + total / (cycles * visit)


def break_even_budget(settings: Settings, visit: int, cycles: float) -> float:
    """Where the two formulas above meet, if that is below the size of all the skills."""
    values = visit_values(settings, visit)
    housed = cycles * values.cold / (values.cold + (cycles - 1) * values.skills)
    return housed * _all_skill_tokens(settings)


def _all_skill_tokens(settings: Settings) -> int:
    return settings.families * settings.rules * settings.skill_tokens
