"""The answers that only a privileged policy gets."""

import math
from bisect import bisect_right
from collections import defaultdict
from functools import cached_property

from overwinter.worlds.cycle.draws import Draws


class CycleTruth:
    def __init__(self, draws: Draws) -> None:
        self._draws = draws

    def family(self, time: int) -> int:
        return self._families[time]

    def needs(self, time: int) -> list[int]:
        copies = self._draws.skill_keys
        return [copy for key in self._keys_by_task[time] for copy in copies.get(key, (key,))]

    def next_need(self, key: int, after: int) -> float:
        times = self._tasks_by_key.get(self._draws.rule_key_of.get(key, key), [])
        place = bisect_right(times, after)
        return times[place] if place < len(times) else math.inf

    @cached_property
    def _families(self) -> list[int]:
        families: list[int] = self._draws.stream.family.tolist()
        return families

    @cached_property
    def _keys_by_task(self) -> list[list[int]]:
        draws = self._draws
        keys: list[list[int]] = draws.rule_keys[draws.rules].tolist()
        for needed, followed in zip(keys, draws.follows.tolist(), strict=True):
            if followed >= 0:
                needed.append(int(draws.episode_keys[followed]))
        return keys

    @cached_property
    def _tasks_by_key(self) -> dict[int, list[int]]:
        tasks = defaultdict(list)
        for time, keys in enumerate(self._keys_by_task):
            for key in keys:
                tasks[key].append(time)
        return tasks
