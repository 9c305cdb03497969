from collections import defaultdict, deque
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from overwinter.arrays import Floats
from overwinter.bounds import Count, Share
from overwinter.memory.entry import Entry
from overwinter.memory.policy import Outcome, Policy, Task

_FEATURES = 4


@dataclass
class LearnedUtility(Policy):
    """Learns from outcomes which entries are useful, and evicts the lowest predicted reward.

    An entry's reward is the quality of each task that has it in context. Every `horizon` tasks, an
    online ridge regression is updated to predict that from use alone: idleness, uses and age. On
    tuning seeds, horizons from 1 to 25 differed by at most 0.025 of `overall`, and with `per_token`
    the best were 3 and less.
    """

    horizon: Count = 10
    persistence: Share = 0.99  # the weight that old evidence keeps at each update
    per_token: bool = False  # on: divide the prediction by the entry's size

    requires = ("outcomes",)

    def start(self) -> None:
        self._gram = np.zeros((_FEATURES, _FEATURES))
        self._moments = np.zeros(_FEATURES)
        self._weights = np.zeros(_FEATURES)
        self._watched: list[Entry] = []
        self._watched_features = np.zeros((0, _FEATURES))
        self._pay: dict[Entry, float] = defaultdict(float)
        self._ranked: deque[Entry] = deque()
        self._ranked_at = 0

    def learn(self, task: Task, outcome: Outcome) -> None:
        pay, quality = self._pay, outcome.quality
        for entry in outcome.context:
            pay[entry] += quality
        self.keep_offers(outcome)
        if task.now % self.horizon == 0:
            self._fit()
            self._watched = list(self.store)
            self._watched_features = _features(self._watched, task.now)
            self._rank(self._watched, self._watched_features, task.now)
        self._make_room(task.now)

    def adopt(self, entry: Entry) -> None:
        self.store.add(entry)
        self._make_room(entry.used_at)

    def on_removed(self, entry: Entry) -> None:
        """Nothing to do: eviction skips entries that are gone."""

    def _make_room(self, now: int) -> None:
        while self.memory.excess:
            if not self._ranked:
                entries = list(self.store)
                self._rank(entries, _features(entries, now), now)
            entry = self._ranked.popleft()
            # An entry that was used since the ranking is no longer where the ranking put it.
            if entry.held and entry.used_at <= self._ranked_at:
                self.memory.drop(entry)

    def _fit(self) -> None:
        # An entry evicted meanwhile had no chance to earn, so it says nothing about its worth.
        kept = np.array([entry.held for entry in self._watched], dtype=bool)
        pay = np.fromiter(map(self._pay.get, self._watched, repeat(0.0)), float)[kept]
        features = self._watched_features[kept]
        self._gram = self.persistence * self._gram + features.T @ features
        self._moments = self.persistence * self._moments + features.T @ pay
        self._weights = np.linalg.solve(self._gram + np.eye(_FEATURES), self._moments)
        self._pay.clear()

    def _rank(self, entries: list[Entry], features: Floats, now: int) -> None:
        promise = features @ self._weights
        if self.per_token:
            # The fit can dip below zero, where dividing by size would favour the larger entry.
            promise = np.logaddexp(0, promise) / np.array([entry.tokens for entry in entries])
        self._ranked = deque(map(entries.__getitem__, promise.argsort(kind="stable").tolist()))
        self._ranked_at = now


def _features(entries: list[Entry], now: int) -> Floats:
    features = np.ones((len(entries), _FEATURES))
    features[:, 1] = [now - entry.used_at for entry in entries]
    features[:, 2] = [entry.uses for entry in entries]
    features[:, 3] = [now - entry.written_at for entry in entries]
    return np.log1p(features)
