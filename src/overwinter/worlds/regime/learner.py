"""The one learner: neighbours vote, and a ridge model per action gains weight with experience.

Both are fitted afresh from the recalled episodes, so that nothing outlives what is kept. Both
are linear in the rewards, so that each episode's part in a choice is known exactly.
"""

from typing import NamedTuple

import numpy as np

from overwinter.arrays import Floats
from overwinter.worlds.regime.episodes import Episodes
from overwinter.worlds.regime.policy import Recall
from overwinter.worlds.regime.settings import Settings

_PRIOR_VOTES = 0.2  # the weight of `optimism`, where an identical episode has 1


class Opinion(NamedTuple):
    """Per episode held."""

    influence: Floats  # its reward's coefficient in the score of its action
    votes: Floats  # above 0 for those retrieved as neighbours


class Learner:
    def __init__(self, settings: Settings, dimensions: int) -> None:
        self._settings = settings
        self._penalty = settings.ridge * np.eye(dimensions + 1)
        self._actions = np.arange(settings.actions)[:, np.newaxis]

    def consult(self, memory: Episodes, recall: Recall, context: Floats) -> Opinion:
        influence, votes = np.zeros((2, len(memory)))
        rows = np.flatnonzero(recall.weights)
        if not len(rows):
            return Opinion(influence, votes)
        features, actions = memory.features[rows], memory.actions[rows]
        weights, query = recall.weights[rows], np.append(context, 1.0)
        if recall.models == "procedural":
            influence[rows] = self._regress(features, (actions == self._actions) * weights, query)
            return Opinion(influence, votes)

        votes[rows] = near = self._nearest(features - query, weights)
        shares = near / (np.bincount(actions, near)[actions] + _PRIOR_VOTES)
        if recall.models == "both":
            by_action = (actions == self._actions) * weights
            counts = by_action.sum(axis=1)
            trust = (counts / (counts + self._settings.experience))[actions]
            shares += trust * (self._regress(features, by_action, query) - shares)
        influence[rows] = shares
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

    def _regress(self, features: Floats, by_action: Floats, query: Floats) -> Floats:
        """The query's row of each action's hat matrix."""
        weighted = by_action[:, np.newaxis, :] * features.T
        directions = np.linalg.solve(weighted @ features + self._penalty, query)
        influence: Floats = ((directions @ features.T) * by_action).sum(axis=0)
        return influence
