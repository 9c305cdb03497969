"""The one learner: neighbours vote, and a ridge model per action gains weight with experience.

Both rest on the recalled episodes alone, so that nothing outlives what is kept. Both are linear in
the rewards, so that each episode's part in a choice is known exactly.
"""

from typing import NamedTuple

import numpy as np

from overwinter.arrays import Floats
from overwinter.worlds.regime.episodes import Episodes
from overwinter.worlds.regime.policy import Models
from overwinter.worlds.regime.ridge import Ridge
from overwinter.worlds.regime.settings import Settings

_PRIOR_VOTES = 0.2  # the weight of `optimism`, where an identical episode has 1


class Opinion(NamedTuple):
    """What each held episode adds to a choice."""

    influence: Floats  # its reward's coefficient in the score of its action
    votes: Floats  # above 0 for those retrieved as neighbours


class Learner:
    def __init__(self, settings: Settings, memory: Episodes, steps: int) -> None:
        self._settings, self._memory = settings, memory
        self._ridge = Ridge(memory, settings.actions, settings.ridge, steps)

    def consult(self, weights: Floats, models: Models, query: Floats) -> Opinion:
        """`weights` has one for each episode, and `query` is a context with a constant 1."""
        features, actions = self._memory._features(), self._memory.actions
        if models == "procedural":
            influence = self._ridge.influence(features, actions, weights, query)
            return Opinion(influence, np.zeros(len(weights)))
        votes = self._votes(features, weights, query)
        shares = votes / (np.bincount(actions, votes) + _PRIOR_VOTES).take(actions)
        if models == "both":
            counts = np.bincount(actions, weights)
            trust = (counts / (counts + self._settings.experience)).take(actions)
            shares += trust * (self._ridge.influence(features, actions, weights, query) - shares)
        return Opinion(shares, votes)

    def scores(self, influence: Floats) -> Floats:
        memory, optimism = self._memory, self._settings.optimism
        pulls = influence * (memory.rewards - optimism)
        totals = np.bincount(memory.actions, pulls, self._settings.actions)
        return np.asarray(optimism + totals, dtype=float)

    def _votes(self, features: Floats, weights: Floats, query: Floats) -> Floats:
        gaps = features - query
        gaps *= gaps
        squares = np.add.reduce(gaps, axis=1)  # unlike a dot product, it rounds equal rows alike
        votes: Floats = weights * np.exp(squares * (-0.5 / self._settings.bandwidth**2))
        rows = weights.nonzero()[0]  # so that the others cannot change how ties break
        spare = len(rows) - self._settings.neighbours
        if spare > 0:
            votes[rows[votes[rows].argpartition(spare)[:spare]]] = 0
        return votes
