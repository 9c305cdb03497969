"""The one learner: neighbours vote, and a ridge model per action gains weight with experience.

Both rest on the recalled episodes alone, so that nothing outlives what is kept. Both are linear in
the rewards, so that each episode's part in a choice is known exactly.
"""

from typing import NamedTuple

import numpy as np

from overwinter.arrays import Floats, Ints
from overwinter.worlds.regime.episodes import EpisodeTable
from overwinter.worlds.regime.policy import Models
from overwinter.worlds.regime.settings import Settings

_PRIOR_VOTES = 0.2  # the weight of `optimism`, where an identical episode has 1

_MOST_CHANGES = 6  # with more at once, refitting is faster
# Rounding errors grow with the number of updates, and as the formula's denominator moves from 1.
_MOST_UPDATES, _DENOMINATORS = 1000, (0.01, 100)


class Opinion(NamedTuple):
    """What each held episode adds to a choice."""

    influence: Floats  # its reward's coefficient in the score of its action
    votes: Floats  # above 0 for those retrieved as neighbours


class Learner:
    def __init__(self, settings: Settings, table: EpisodeTable, steps: int) -> None:
        self._settings, self._table, self._memory = settings, table, table.episodes
        self._ridge = Ridge(table, settings.actions, settings.ridge, steps)

    def consult(self, weights: Floats, models: Models, query: Floats) -> Opinion:
        """`weights` has one for each episode, and `query` is a context with a constant 1."""
        features, actions = self._table.numbers[: self._table.count, :-1], self._memory.actions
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


class Ridge:
    """A ridge model for each action, fitted to the weighted episodes that are held now.

    Most steps add one episode and drop another, so it updates the models by the Sherman-Morrison
    formula. That equals a fresh fit, up to rounding. Any larger change refits them.
    """

    def __init__(self, table: EpisodeTable, actions: int, penalty: float, steps: int) -> None:
        self._memory = memory = table.episodes
        self._penalty = penalty * np.eye(memory.episode_size - 1)
        self._actions = np.arange(actions)[:, np.newaxis]
        self._inverses = np.linalg.inv([self._penalty] * actions)  # of each action's Gram matrix
        self._weights = np.zeros(steps)  # with which each step's episode is in the models
        self._changes: list[tuple[int, Floats, float]] = []  # action, features and added weight
        self._updates = 0
        # Where each row starts in a flattened table of episodes by actions.
        self._row_starts = actions * np.arange(min(memory.budget, steps) + 1)
        table.on_drop = self._forget

    def influence(self, features: Floats, actions: Ints, weights: Floats, query: Floats) -> Floats:
        """Each held episode's coefficient in its own action's prediction for the query."""
        steps = self._memory.steps
        changed = (self._weights.take(steps) != weights).nonzero()[0].tolist()
        is_small = len(changed) + len(self._changes) <= _MOST_CHANGES
        if is_small:
            for row in changed:
                step, weight = steps.item(row), weights.item(row)
                added, self._weights[step] = weight - self._weights.item(step), weight
                self._changes.append((actions.item(row), features[row], added))
        if not (is_small and self._update()):
            self._refit(features, actions, weights)
        self._changes.clear()

        directions = self._inverses.reshape(-1, len(query)).dot(query).reshape(-1, len(query))
        by_action = features @ directions.T
        influence: Floats = by_action.take(self._row_starts[: len(actions)] + actions) * weights
        return influence

    def _refit(self, features: Floats, actions: Ints, weights: Floats) -> None:
        weighted = ((actions == self._actions) * weights)[:, np.newaxis] * features.T
        self._inverses, self._updates = np.linalg.inv(weighted @ features + self._penalty), 0
        self._weights[self._memory.steps] = weights

    def _forget(self, step: int, action: int, features: Floats) -> None:
        if weight := self._weights.item(step):
            self._weights[step] = 0
            self._changes.append((action, features.copy(), -weight))

    def _update(self) -> bool:
        """Make the changes, unless that would cost precision. Returns whether it did."""
        least, most = _DENOMINATORS
        for action, features, weight in self._changes:
            inverse = self._inverses[action]
            direction = inverse.dot(features)
            denominator = 1 + weight * float(direction.dot(features))
            self._updates += 1
            if self._updates > _MOST_UPDATES or not least < denominator < most:
                return False
            inverse -= direction[:, np.newaxis].dot(direction[np.newaxis] * (weight / denominator))
        return True
