"""What each task needs, and its luck. All of it is drawn before any policy is seen."""

from dataclasses import dataclass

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
    distilled: Mask  # whether each is written down, should its skill be lacking
    luck: Floats  # one column more, for a follow-up's episode
    follows: Ints  # the task that it follows up, or -1
    has_clutter: Mask
    # Entry keys are shuffled, so that they tell a policy nothing about family, kind or future.
    rule_keys: Ints  # a row per rule
    episode_keys: Ints
    clutter_keys: Ints


def draw(settings: Settings, stream: Stream, seed: int) -> Draws:
    tasks, rule_count = len(stream), len(stream.names) * settings.rules
    returns = find_returns(stream.family, settings.dormancy)
    just_back = (returns.since_return >= 0) & (returns.since_return < settings.return_window)
    active = find_active(stream.family, settings.active_tasks, settings.active_window)

    def uniform(purpose: str, *shape: int) -> Floats:
        return generator(seed, purpose).random((tasks, *shape))

    places = uniform("needs", settings.rules).argsort(axis=1)[:, : settings.needs]
    keys = generator(seed, "keys").permutation(rule_count + 2 * tasks)
    return Draws(
        stream=stream,
        windows=Windows(returns, just_back, active),
        rules=stream.family[:, np.newaxis] * settings.rules + places,
        changed_at=_changed_at(settings, stream, returns.latest_return, places, seed),
        distilled=uniform("distil", settings.needs) < settings.distil,
        luck=uniform("luck", settings.needs + 1),
        follows=_follows(stream.family, uniform("follow-up") < settings.follow_up, seed),
        has_clutter=uniform("clutter") < settings.clutter,
        rule_keys=keys[:rule_count],
        episode_keys=keys[rule_count : rule_count + tasks],
        clutter_keys=keys[rule_count + tasks :],
    )


def _follows(family: Ints, wanted: Mask, seed: int) -> Ints:
    """One of the family's tasks within reach, at random. With none, it is no follow-up."""
    earlier = np.arange(len(family))[:, np.newaxis] - np.arange(1, FOLLOW_UP_REACH + 1)
    eligible = (earlier >= 0) & (family[np.maximum(earlier, 0)] == family[:, np.newaxis])
    pick = (eligible + generator(seed, "followed").random(earlier.shape)).argmax(axis=1)
    return np.where(wanted & eligible.any(axis=1), earlier[np.arange(len(family)), pick], -1)


def _changed_at(
    settings: Settings, stream: Stream, latest_return: Ints, places: Ints, seed: int
) -> Ints:
    """Each of a family's rules changes with the chance `drift`, every time that it returns."""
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
