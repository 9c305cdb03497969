"""The tasks of one seed, with their vectors and labels, ready to be played to any policy."""

from collections.abc import Container, Iterator
from dataclasses import dataclass

import numpy as np

from overwinter.arrays import Floats, Ints, frozen, unit
from overwinter.memory.entry import Kind
from overwinter.memory.policy import Task
from overwinter.seeding import generator
from overwinter.worlds.cycle.draws import FOLLOW_UP_REACH, Draws
from overwinter.worlds.cycle.labels import Labeller
from overwinter.worlds.cycle.settings import Settings

_KINDS = np.array(["skill", "episode"], dtype=object)
_BLOCK = 4096
_MOST_KEPT = 50_000  # a longer script is drawn again for each cell, to bound memory


# These two have slots, which are several times faster to make and to read than named tuples.
@dataclass(slots=True)
class Need:
    key: int
    met_by: Container[int]  # the keys of the entries that serve it
    luck: float  # the need is met if this is below its chance
    changed_at: int  # an entry written before this is stale
    lesson: Floats | None  # the skill to offer, if its entry is lacking
    lesson_key: int


@dataclass(slots=True)
class Step:
    task: Task
    needs: list[Need]  # the rules, then a follow-up's episode
    clutter: tuple[int, Floats] | None  # key and vector
    episode: tuple[int, Floats]
    kinds: list[Kind]  # as the policy is told them: each rule's skill, the clutter, the episode


class Script:
    def __init__(self, settings: Settings, draws: Draws, seed: int) -> None:
        self.draws = draws
        self._settings = settings
        self._seed = seed
        self._kept = list(self._steps()) if len(draws.stream) <= _MOST_KEPT else None

    def __iter__(self) -> Iterator[Step]:
        return self._steps() if self._kept is None else iter(self._kept)

    def _steps(self) -> Iterator[Step]:
        geometry = _Geometry(self._settings, len(self.draws.stream.names), self._seed)
        labeller = Labeller(self._settings, len(self.draws.stream.names), self._seed)
        for start in range(0, len(self.draws.stream), _BLOCK):
            times = np.arange(start, min(start + _BLOCK, len(self.draws.stream)))
            family = self.draws.stream.family[times]
            queries, episodes = geometry.tasks(self.draws, times)
            tasks = map(Task, times.tolist(), labeller.label(family, queries), queries)
            cluttered = times[self.draws.has_clutter[times]]
            clutter = dict(
                zip(
                    cluttered.tolist(),
                    _keyed(
                        self.draws.clutter_keys[cluttered],
                        geometry.clutter(self.draws.stream.family[cluttered]),
                    ),
                    strict=True,
                )
            )
            yield from map(
                Step,
                tasks,
                self._needs(times, geometry.skills),
                map(clutter.get, times.tolist()),
                _keyed(self.draws.episode_keys[times], episodes),
                self._kinds(times),
            )

    def _kinds(self, times: Ints) -> list[list[Kind]]:
        wrong = self.draws.wrong_kind[times]
        is_episode = np.arange(wrong.shape[1]) == wrong.shape[1] - 1
        kinds: list[list[Kind]] = _KINDS[(is_episode ^ wrong).astype(int)].tolist()
        return kinds

    def _needs(self, times: Ints, skills: list[Floats]) -> Iterator[list[Need]]:
        draws = self.draws
        rules = draws.rules[times]
        lessons = np.where(draws.distilled[times], rules, -1).ravel().tolist()
        keys = draws.rule_keys[rules].ravel().tolist()
        flat = list(
            map(
                Need,
                keys,
                map(draws.skill_keys.__getitem__, keys),
                draws.luck[times, :-1].ravel().tolist(),
                draws.changed_at[times].ravel().tolist(),
                [skills[rule] if rule >= 0 else None for rule in lessons],
                draws.lesson_keys[times].ravel().tolist(),
            )
        )
        width = rules.shape[1]
        for row, followed in enumerate(draws.follows[times].tolist()):
            needs = flat[row * width : (row + 1) * width]
            if followed >= 0:
                key, luck = int(draws.episode_keys[followed]), float(draws.luck[times[row], -1])
                needs.append(Need(key, (key,), luck, 0, None, key))
            yield needs


def _keyed(keys: Ints, vectors: Floats) -> Iterator[tuple[int, Floats]]:
    return zip(keys.tolist(), vectors, strict=True)


class _Geometry:
    """Makes the vectors. Call it with the tasks in order of time.

    With random unit vectors F for a family, r for a rule and n for a task, and the default weights:

        skill   = unit(F + r)
        episode = unit(F + 0.8 sum(r) + n)
        query   = unit(F + 0.8 sum(r) + 0.5 n + 1.2 n')

    n' is the earlier task's n, and is added only on a follow-up. An episode with both of a task's
    rules is about as near to the query as a skill is.
    """

    def __init__(self, settings: Settings, families: int, seed: int) -> None:
        self._settings = settings
        self._task_rng = generator(seed, "task vectors")
        self._clutter_rng = generator(seed, "clutter vectors")
        self._families = self._directions(generator(seed, "family vectors"), families)
        self._rules = self._directions(generator(seed, "rule vectors"), families * settings.rules)
        self._recent_noise = np.zeros((FOLLOW_UP_REACH, settings.dimensions))
        owners = np.repeat(self._families, settings.rules, axis=0)
        self.skills = list(frozen(unit(owners + self._rules)))

    def tasks(self, draws: Draws, times: Ints) -> tuple[Floats, Floats]:
        """The queries and the episodes."""
        settings = self._settings
        noise = self._directions(self._task_rng, len(times))
        history = np.concatenate([self._recent_noise, noise])
        self._recent_noise = history[-FOLLOW_UP_REACH:]

        topic = self._families[draws.stream.family[times]]
        topic += settings.rule_weight * self._rules[draws.rules[times]].sum(axis=1)
        queries = topic + settings.query_noise * noise
        follows = draws.follows[times]
        followed = history[follows[follows >= 0] - times[0] + FOLLOW_UP_REACH]
        queries[follows >= 0] += settings.follow_up_cue * followed
        return frozen(unit(queries)), frozen(unit(topic + noise))

    def clutter(self, family: Ints) -> Floats:
        noise = self._directions(self._clutter_rng, len(family))
        return frozen(unit(self._families[family] + noise))

    def _directions(self, rng: np.random.Generator, count: int) -> Floats:
        return unit(rng.standard_normal((count, self._settings.dimensions)))
