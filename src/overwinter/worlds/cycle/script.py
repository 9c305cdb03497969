"""The tasks of one seed, with their vectors and labels, ready to be played to any policy."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from overwinter.arrays import Floats, Ints, Mask
from overwinter.memory.entry import Kind
from overwinter.memory.policy import Task
from overwinter.worlds.cycle.draws import Draws
from overwinter.worlds.cycle.geometry import Geometry, Labeller
from overwinter.worlds.cycle.settings import Settings

_KINDS = np.array(["skill", "episode"], dtype=object)
_BLOCK = 4096
_MOST_KEPT = 50_000  # a longer script is drawn again for each cell, to bound memory

Offer = tuple[int, Kind, Floats]  # its key, its kind as the policy is told it, and its vector


# These two have slots, which are several times faster to make and to read than named tuples.
@dataclass(slots=True)
class Need:
    number: int  # counts the needs of all tasks, from 0
    key: int  # of the entry that serves it, unless skills come under new keys
    luck: float  # the need is met if this is below its chance
    changed_at: int  # an entry written before this is stale
    lesson: Floats | None  # the skill to offer, if its entry is lacking
    lesson_key: int
    lesson_kind: Kind  # as the policy is told it


@dataclass(slots=True)
class CycleStep:
    task: Task
    needs: tuple[Need, ...]  # the rules, then a follow-up's episode
    quality_if_served: float  # if every need finds its entry, whole and up to date
    episode: Offer
    clutter: Offer | None = None


class Script:
    def __init__(self, settings: Settings, draws: Draws, seed: int) -> None:
        self.draws = draws
        self._settings = settings
        self._seed = seed
        is_need = np.ones(draws.luck.shape, dtype=bool)
        is_need[:, -1] = draws.follows >= 0
        is_met = is_need & (draws.luck < settings.chance(fidelity=1))
        self.met_if_served: Mask = is_met[is_need]  # per need
        self._quality_if_served = is_met.sum(axis=1) / is_need.sum(axis=1)
        self._need_numbers = is_need.cumsum().reshape(is_need.shape) - 1
        self._kept = list(self._steps()) if len(draws.stream) <= _MOST_KEPT else None

    def __iter__(self) -> Iterator[CycleStep]:
        return self._steps() if self._kept is None else iter(self._kept)

    def _steps(self) -> Iterator[CycleStep]:
        draws = self.draws
        geometry = Geometry(self._settings, draws, self._seed)
        labeller = Labeller(self._settings, len(draws.stream.names), self._seed)
        for start in range(0, len(draws.stream), _BLOCK):
            times = np.arange(start, min(start + _BLOCK, len(draws.stream)))
            family = draws.stream.family[times]
            queries, episodes = geometry.tasks(times)
            steps = list(
                map(
                    CycleStep,
                    map(Task, times.tolist(), labeller.label(family, queries), queries),
                    self._rule_needs(times, geometry.skills),
                    self._quality_if_served[times].tolist(),
                    _offers(draws.episode_keys[times], ~draws.wrong_kind[times, -1], episodes),
                )
            )
            for time in times[draws.follows[times] >= 0].tolist():
                key = draws.episode_keys.item(draws.follows.item(time))
                number, luck = self._need_numbers.item(time, -1), draws.luck.item(time, -1)
                steps[time - start].needs += (Need(number, key, luck, 0, None, key, "episode"),)
            cluttered = times[draws.has_clutter[times]]
            vectors = geometry.clutter(cluttered)
            offers = _offers(
                draws.clutter_keys[cluttered], draws.wrong_kind[cluttered, -2], vectors
            )
            for time, offer in zip(cluttered.tolist(), offers, strict=True):
                steps[time - start].clutter = offer
            yield from steps

    def _rule_needs(self, times: Ints, skills: list[Floats]) -> Iterator[tuple[Need, ...]]:
        draws, lessons = self.draws, [*skills, None]

        def column(place: int) -> Iterator[Need]:
            rules = draws.rules[times, place]
            return map(
                Need,
                self._need_numbers[times, place].tolist(),
                draws.rule_keys[rules].tolist(),
                draws.luck[times, place].tolist(),
                draws.changed_at[times, place].tolist(),
                [lessons[n] for n in np.where(draws.distilled[times, place], rules, -1).tolist()],
                draws.lesson_keys[times, place].tolist(),
                _kinds(draws.wrong_kind[times, place]),
            )

        return zip(*map(column, range(draws.rules.shape[1])), strict=True)


def _kinds(is_episode: Mask) -> list[Kind]:
    kinds: list[Kind] = _KINDS[is_episode.astype(int)].tolist()
    return kinds


def _offers(keys: Ints, is_episode: Mask, vectors: Floats) -> Iterator[Offer]:
    return zip(keys.tolist(), _kinds(is_episode), vectors, strict=True)
