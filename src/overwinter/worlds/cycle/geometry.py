"""What a policy sees of the tasks: their vectors, and their labels, which may be wrong.

With random unit vectors F for a family, r for a rule and n for a task, and the default weights:

    skill   = unit(F + r)
    episode = unit(F + 0.8 sum(r) + n)
    query   = unit(F + 0.8 sum(r) + 0.5 n + 1.2 n')

n' is the earlier task's n, and is added only on a follow-up. An episode with both of a task's
rules is about as near to the query as a skill is.
"""

from collections.abc import Iterable

import numpy as np

from overwinter.arrays import Floats, Ints, frozen, unit
from overwinter.seeding import generator
from overwinter.signals.clustering import OnlineClusters
from overwinter.worlds.cycle.draws import FOLLOW_UP_REACH, Draws
from overwinter.worlds.cycle.settings import Settings


class Geometry:
    """Call it with the tasks in order of time."""

    def __init__(self, settings: Settings, draws: Draws, seed: int) -> None:
        self._settings, self._draws = settings, draws
        families, rules = len(draws.stream.names), settings.rules
        self._task_rng = generator(seed, "task vectors")
        self._clutter_rng = generator(seed, "clutter vectors")
        self._families = self._directions(generator(seed, "family vectors"), families)
        self._rules = self._directions(generator(seed, "rule vectors"), families * rules)
        self._recent_noise = np.zeros((FOLLOW_UP_REACH, settings.dimensions))
        self.skills = list(frozen(unit(np.repeat(self._families, rules, axis=0) + self._rules)))

    def tasks(self, times: Ints) -> tuple[Floats, Floats]:
        """The queries and the episodes."""
        settings, draws = self._settings, self._draws
        noise = self._directions(self._task_rng, len(times))
        history = np.concatenate([self._recent_noise, noise])
        self._recent_noise = history[-FOLLOW_UP_REACH:]

        rules = sum(self._rules[column] for column in draws.rules[times].T)
        topic = settings.rule_weight * rules + self._families[draws.stream.family[times]]
        queries = settings.query_noise * noise + topic
        follows = draws.follows[times]
        followed = history[follows[follows >= 0] - times[0] + FOLLOW_UP_REACH]
        queries[follows >= 0] += settings.follow_up_cue * followed
        return frozen(unit(queries)), frozen(unit(topic + noise))

    def clutter(self, times: Ints) -> Floats:
        noise = self._directions(self._clutter_rng, len(times))
        return frozen(unit(self._families[self._draws.stream.family[times]] + noise))

    def _directions(self, rng: np.random.Generator, count: int) -> Floats:
        return unit(rng.standard_normal((count, self._settings.dimensions)))


class Labeller:
    """Gives the tasks' labels. Call it with the tasks in order of time."""

    def __init__(self, settings: Settings, families: int, seed: int) -> None:
        self._settings = settings
        self._families = families
        self._rng = generator(seed, "labels")
        self._clusters = OnlineClusters(settings.dimensions, settings.cluster_threshold)

    def label(self, family: Ints, queries: Iterable[Floats]) -> list[int]:
        labels = family
        if self._settings.labels == "inferred":
            labels = np.array([self._clusters.assign(query) for query in queries])
        luck, pick = self._rng.random((len(family), 2)).T
        random_labels = (pick * self._families).astype(np.int64)
        seen: list[int] = np.where(
            luck < self._settings.label_noise, random_labels, labels
        ).tolist()
        return seen
