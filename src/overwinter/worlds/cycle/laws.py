"""What the parameters predict, with no simulation and nothing fitted: the five laws of NicheMem.

Below, B is the budget, s and e are the tokens of a skill and an episode, a family has R rules, a
task needs m of them, d is `distil`, and g is `p_with - p_without`.

Law 3 needs no formula: a dormant module's skills do not change. A module loses a skill only when it
is the writer, and a pinned module writes only on tasks with its label. Its episodes may go, and the
law does not say that it got its skills in the first place, or that they are still right.
"""

import math
from typing import NamedTuple

import numpy as np

from overwinter.worlds.cycle.draws import FOLLOW_UP_REACH
from overwinter.worlds.cycle.settings import Settings


def lru_idle_bound(settings: Settings, budget: int) -> int:
    """Law 1: the most tasks for which LRU can hold an idle entry.

    Every task writes an episode, and LRU ranks it above any entry that was last used before. So an
    entry that has been idle for j tasks is held only along with j episodes: min(s, e) + j e <= B.
    That is 59 tasks at 4,800 tokens. Other entries take room too, so most go sooner.
    """
    smallest = min(settings.skill_tokens, settings.episode_tokens)
    return max(budget - smallest, 0) // settings.episode_tokens


def success_after_halvings(settings: Settings, halvings: float) -> float:
    """Law 2: after k halvings, a skill meets its need with the chance `p_without` + g h^k.

    Here h is `halving_fidelity`. Above 1/2, compressing raises what an entry gives per token. This
    law restates the world's definition, so it checks the code and is no finding.
    """
    fidelity: float = settings.halving_fidelity**halvings
    return settings.p_without + (settings.p_with - settings.p_without) * fidelity


def acquisition_tasks(settings: Settings) -> float | None:
    """Law 4: the expected tasks before a new family finds all its skills, or None if it never does.

    It assumes that nothing is evicted, and that retrieval finds what is held. The state is then the
    number k of rules known. A task lacks i of its rules with the hypergeometric chance H(k, i). If
    i = 0 the chain stops, and otherwise the task learns j of them:

        Q(k, j) = sum over i >= max(j, 1) of H(k, i) C(i, j) d^j (1 - d)^(i - j)
        T(k) = sum over j of Q(k, j) (1 + T(k + j)),  with T(R) = 0

    Since k never falls, this solves backwards. For the defaults, T(0) is 3.55. The published 2.620
    is for parameters that are not given.
    """
    if not settings.distil:
        return None
    rules, needs, distil = settings.rules, settings.needs, settings.distil
    expected = [0.0] * (rules + needs + 1)
    for known in reversed(range(rules)):
        onward = np.zeros(needs + 1)  # by j: the chance to lack a skill, and learn j rules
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
    """The terms of law 5, for one visit of `visit` tasks.

    In task t, a follow-up's episode has the weight w(t) = `follow_up` / (m + 1), with w(0) = 0.

        skills      K = g sum (1 - w(t))
        relearning  L = g sum (1 - w(t)) (1 - d m / R)^t
        episodes    W = g sum w(t)

    For the defaults these are 15.47, 2.35 and 0.78. So keeping a family's skills saves three times
    what giving up all episodes costs. The published ratio, 14 to 1, is for other, unknown sizes.
    """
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
    """Law 5 for LRU, which keeps a visit's work and nothing from one visit to the next."""
    return settings.p_without + visit_values(settings, visit).cold / visit


def overall_if_owning(settings: Settings, budget: int, visit: int, cycles: float) -> float:
    """Law 5 for owned memory, which never evicts one family's skills for anything else.

    If the skills do not all fit, the families that come last are locked out for good. For the
    defaults it then meets the formula above at 2,630 tokens, or 91% of all the skills, so NicheMem
    loses at 2,400 as published. The cause is mostly the lock-out, and not the lost episodes. This
    law is an approximation, which assumes strict turns, and that retrieval finds what is held.
    """
    values = visit_values(settings, visit)
    all_skills = settings.families * settings.rules * settings.skill_tokens
    housed = min(1.0, budget / all_skills)
    spare_episodes = max(budget - all_skills, 0) // settings.episode_tokens
    recalled = min(1.0, spare_episodes / FOLLOW_UP_REACH)
    later_visit = housed * values.skills + recalled * values.episodes
    total = housed * values.cold + (cycles - 1) * later_visit
    return settings.p_without + total / (cycles * visit)
