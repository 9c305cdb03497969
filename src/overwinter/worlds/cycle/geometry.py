"""The vectors of skills, tasks and episodes.

With random unit vectors F for a family, r for a rule and n for a task, and the default weights:

    skill   = unit(F + r)
    episode = unit(F + 0.8 sum(r) + n)
    query   = unit(F + 0.8 sum(r) + 0.5 n + 1.2 n')

n' is the earlier task's n, and is added only on a follow-up. An episode with both of a task's
rules is about as near to the query as a skill is.
"""

from typing import NamedTuple, Self

import numpy as np

from overwinter.arrays import Floats, Ints, frozen, unit
from overwinter.seeding import generator
from overwinter.worlds.cycle.draws import FOLLOW_UP_REACH, Draws
from overwinter.worlds.cycle.settings import Settings

TaskVectors = tuple[list[Floats], list[Floats]]  # the queries and the episodes

# Those of the latest stream that came in one piece. Most settings of a study leave them the same.
_latest: dict[object, TaskVectors] = {}


class _Shape(NamedTuple):
    """All the settings that vectors depend on."""

    rules: int
    dimensions: int
    rule_weight: float
    query_noise: float
    follow_up_cue: float

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(*(getattr(settings, name) for name in cls._fields))


class Geometry:
    """Call it with the tasks in order of time."""

    def __init__(self, settings: Settings, draws: Draws, seed: int) -> None:
        self._shape, self._draws, self._seed = _Shape.of(settings), draws, seed
        families, rules = len(draws.stream.names), self._shape.rules
        self._task_rng = generator(seed, "task vectors")
        self._clutter_rng = generator(seed, "clutter vectors")
        self._families = self._directions(generator(seed, "family vectors"), families)
        self._rules = self._directions(generator(seed, "rule vectors"), families * rules)
        self._recent_noise = np.zeros((FOLLOW_UP_REACH, self._shape.dimensions))
        self.skills = list(frozen(unit(np.repeat(self._families, rules, axis=0) + self._rules)))

    def tasks(self, times: Ints) -> TaskVectors:
        draws = self._draws
        if len(times) < len(draws.stream):
            return self._tasks(times)
        key = self._shape, self._seed, draws.rules.tobytes(), draws.follows.tobytes()
        if key not in _latest:
            _latest.clear()
            _latest[key] = self._tasks(times)
        return _latest[key]

    def clutter(self, times: Ints) -> list[Floats]:
        noise = self._directions(self._clutter_rng, len(times))
        return list(frozen(unit(self._families[self._draws.stream.family[times]] + noise)))

    def _tasks(self, times: Ints) -> TaskVectors:
        shape, draws = self._shape, self._draws
        noise = self._directions(self._task_rng, len(times))
        history = np.concatenate([self._recent_noise, noise])
        self._recent_noise = history[-FOLLOW_UP_REACH:]

        # In place, since new arrays of this size cost more than the arithmetic.
        first, *others = draws.rules[times].T
        topic = self._rules.take(first, axis=0)
        for rules in others:
            topic += self._rules.take(rules, axis=0)
        topic *= shape.rule_weight
        topic += self._families.take(draws.stream.family[times], axis=0)
        queries = shape.query_noise * noise
        queries += topic
        follows = draws.follows[times]
        followed = history[follows[follows >= 0] - times[0] + FOLLOW_UP_REACH]
        queries[follows >= 0] += shape.follow_up_cue * followed
        return list(frozen(unit(queries))), list(frozen(unit(topic + noise)))

    def _directions(self, rng: np.random.Generator, count: int) -> Floats:
        return unit(rng.standard_normal((count, self._shape.dimensions)))
