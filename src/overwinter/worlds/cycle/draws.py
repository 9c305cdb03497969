"""What each task needs, and its luck. All of it is drawn before any policy is seen."""

import math
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from overwinter.arrays import Floats, Ints, Mask
from overwinter.seeding import generator
from overwinter.streams.retention import Windows
from overwinter.streams.silence import find_active, find_returns
from overwinter.streams.stream import Stream
from overwinter.worlds.cycle.settings import Settings

FOLLOW_UP_REACH = 3


@dataclass(frozen=True, eq=False)
class Draws:
    """Arrays with a row per task. A rule's number is family * rules + its place in the family."""

    stream: Stream
    windows: Windows
    rules: Ints  # a column per needed rule
    changed_at: Ints  # when each of those last changed
    distilled: Mask  # whether each gets a new skill, if its skill is lacking
    teachable: Mask  # whether each would be offered, were its skill absent
    luck: Floats  # one column more, for a follow-up's episode
    follows: Ints  # the task that it follows up, or -1
    has_clutter: Mask
    wrong_kind: Mask  # a column per needed rule's skill, then one for clutter and for the episode
    # Entry keys are shuffled, so that they tell a policy nothing about family, kind or future.
    rule_keys: Ints  # a row per rule
    episode_keys: Ints
    clutter_keys: Ints
    lesson_keys: Ints  # what each needed rule's skill would be offered under

    @cached_property
    def rule_key_of(self) -> dict[int, int]:
        """Maps each key that a skill can have to its rule's key."""
        rule_keys = self.rule_keys[self.rules].ravel().tolist()
        return dict(zip(self.lesson_keys.ravel().tolist(), rule_keys, strict=True))

    @cached_property
    def offered_before(self) -> Mask:
        """Whether each needed rule's skill was offered before, as it is under every policy."""
        times = np.broadcast_to(np.arange(len(self.rules))[:, np.newaxis], self.rules.shape)
        first_offer = np.full(len(self.rule_keys), len(self.rules))
        np.minimum.at(first_offer, self.rules[self.teachable], times[self.teachable])
        before: Mask = first_offer[self.rules] < times
        return before

    @cached_property
    def skill_keys(self) -> dict[int, set[int]]:
        """Maps each rule's key to all the keys that its skill can have."""
        keys: dict[int, set[int]] = {}
        for key, rule_key in self.rule_key_of.items():
            keys.setdefault(rule_key, set()).add(key)
        return keys


def draw(settings: Settings, stream: Stream, seed: int) -> Draws:
    tasks, rule_count = len(stream), len(stream.names) * settings.rules
    returns = find_returns(stream.family, settings.dormancy, stream.day)
    just_back = (returns.since_return >= 0) & (returns.since_return < settings.return_window)
    active = find_active(stream.family, settings.active_tasks, settings.active_window)

    def uniform(purpose: str, *shape: int) -> Floats:
        return generator(seed, purpose).random((tasks, *shape))

    places = uniform("needs", settings.rules).argsort(axis=1)[:, : settings.needs]
    rules = stream.family[:, np.newaxis] * settings.rules + places
    fixed = rule_count + 2 * tasks
    wrong_kind = uniform("kinds", settings.needs + 2) < settings.kind_noise
    if settings.gives_new_keys:
        keys = generator(seed, "new keys").permutation(fixed + rules.size)
        # A skill that is filed as an episode has a key of its own, as every episode has.
        is_new = wrong_kind[:, : settings.needs] | (not settings.stable_keys)
        lesson_keys = np.where(is_new, keys[fixed:].reshape(rules.shape), keys[rules])
    else:
        keys = generator(seed, "keys").permutation(fixed)
        lesson_keys = keys[rules]
    distilled = uniform("distil", settings.needs) < settings.distil
    luck = uniform("luck", settings.needs + 1)
    fails_unaided = luck[:, :-1] >= settings.p_without
    return Draws(
        stream=stream,
        windows=Windows(returns, just_back, active),
        rules=rules,
        changed_at=_changed_at(settings, stream, returns.latest_return, places, seed),
        distilled=distilled,
        teachable=distilled & (fails_unaided | settings.lesson_after_success),
        luck=luck,
        follows=_follows(stream.family, uniform("follow-up") < settings.follow_up, seed),
        has_clutter=uniform("clutter") < settings.clutter,
        wrong_kind=wrong_kind,
        rule_keys=keys[:rule_count],
        episode_keys=keys[rule_count : rule_count + tasks],
        clutter_keys=keys[rule_count + tasks : fixed],
        lesson_keys=lesson_keys,
    )


def _follows(family: Ints, wanted: Mask, seed: int) -> Ints:
    """The earlier task that each follows up: a random recent one of its family, or -1."""
    earlier = np.arange(len(family))[:, np.newaxis] - np.arange(1, FOLLOW_UP_REACH + 1)
    eligible = (earlier >= 0) & (family[np.maximum(earlier, 0)] == family[:, np.newaxis])
    pick = (eligible + generator(seed, "followed").random(earlier.shape)).argmax(axis=1)
    return np.where(wanted & eligible.any(axis=1), earlier[np.arange(len(family)), pick], -1)


def _changed_at(
    settings: Settings, stream: Stream, latest_return: Ints, places: Ints, seed: int
) -> Ints:
    """When each needed rule last changed. At every return, each changes with the chance `drift`."""
    if not settings.drift:
        return np.zeros_like(places)
    times = np.unique(latest_return[latest_return >= 0])
    changes = generator(seed, "drift").random((len(times), settings.rules)) < settings.drift
    by_family = np.zeros((len(stream.names), settings.rules), dtype=np.int64)
    by_return = np.zeros((len(times) + 1, settings.rules), dtype=np.int64)  # row 0: no return yet
    for row, (time, changed) in enumerate(zip(times, changes, strict=True), start=1):
        by_family[stream.family[time], changed] = time
        by_return[row] = by_family[stream.family[time]]
    rows = np.searchsorted(times, latest_return, side="right")
    return by_return[rows[:, np.newaxis], places]


class CycleTruth:
    """The answers that only a privileged policy gets."""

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
