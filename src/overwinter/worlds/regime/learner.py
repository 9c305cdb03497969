"""The one learner: neighbours vote, and a ridge model per action gains weight with experience.

Both are fitted afresh from the recalled episodes, so that nothing outlives what is kept. Both
are linear in the rewards, so that each episode's part in a choice is known exactly.
"""

from typing import NamedTuple

import numpy as np

from overwinter.arrays import Floats, Ints
from overwinter.worlds.regime.episodes import Episodes
from overwinter.worlds.regime.policy import Recall
from overwinter.worlds.regime.settings import Settings

_PRIOR_VOTES = 0.2  # the weight of `optimism`, where an identical episode has 1


class Opinion(NamedTuple):
    """What each held episode adds to a choice."""

    influence: Floats  # its reward's coefficient in the score of its action
    votes: Floats  # above 0 for those retrieved as neighbours


class Learner:
    def __init__(self, settings: Settings, dimensions: int) -> None:
        self._settings = settings
        self._penalty = settings.ridge * np.eye(dimensions + 1)
        self._actions = np.arange(settings.actions)[:, np.newaxis]
        self._query = np.ones(dimensions + 1)  # a context, and a constant 1

    def consult(self, memory: Episodes, recall: Recall, context: Floats) -> Opinion:
        rows = recall.weights.nonzero()[0]
        if not len(rows):
            return Opinion(np.zeros(len(memory)), np.zeros(len(memory)))
        features = memory.features.take(rows, axis=0)
        actions, weights, query = memory.actions[rows], recall.weights[rows], self._query
        query[:-1] = context
        if recall.models == "procedural":
            near, shares = np.zeros(len(rows)), self._regress(features, actions, weights, query)
        else:
            near = self._nearest(features - query, weights)
            shares = near / (np.bincount(actions, near) + _PRIOR_VOTES)[actions]
        if recall.models == "both":
            counts = np.add.reduce((actions == self._actions) * weights, axis=1)
            trust = (counts / (counts + self._settings.experience))[actions]
            shares += trust * (self._regress(features, actions, weights, query) - shares)
        if len(rows) == len(memory):
            return Opinion(shares, near)
        influence, votes = np.zeros(len(memory)), np.zeros(len(memory))
        influence[rows], votes[rows] = shares, near
        return Opinion(influence, votes)

    def scores(self, memory: Episodes, influence: Floats) -> Floats:
        optimism = self._settings.optimism
        pulls = influence * (memory.rewards - optimism)
        totals = np.bincount(memory.actions, pulls, self._settings.actions)
        return np.asarray(optimism + totals, dtype=float)

    def _nearest(self, gaps: Floats, weights: Floats) -> Floats:
        squares = np.einsum("ij,ij->i", gaps, gaps)
        votes: Floats = weights * np.exp(squares * (-0.5 / self._settings.bandwidth**2))
        spare = len(votes) - self._settings.neighbours
        if spare > 0:
            votes[votes.argpartition(spare)[:spare]] = 0
        return votes

    def _regress(self, features: Floats, actions: Ints, weights: Floats, query: Floats) -> Floats:
        """Each episode's coefficient in its own action's ridge prediction for the query."""
        own = actions, np.arange(len(actions))
        weighted = np.zeros((len(self._actions), *features.shape))
        weighted[own] = features * weights[:, np.newaxis]
        directions = np.linalg.solve(weighted.transpose(0, 2, 1) @ features + self._penalty, query)
        influence: Floats = (directions @ features.T)[own] * weights
        return influence
