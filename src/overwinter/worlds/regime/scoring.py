"""Turn the record of a cell into its metrics and curves.

Metrics:
    prequential_success, mean_reward: Means over all steps, each scored before it is learned from.
    dynamic_regret: The summed gap between the best expected reward and the chosen action's.
    detection_delay, miss_rate: From the start of a change to the segment's first alarm. A miss
        counts as the whole segment, and any first alarm as a detection, however late. So read the
        two together. They are null without a detector.
    false_alarms: All other alarms, except those during a gradual change.
    recovery_time, recovery_time_return: Steps until the last `window` tasks of the new regime reach
        `recovered` of the best success. The first is over all changes, and the second over returns.
    recurrence_gain: Success on a return's first `window` tasks, less that on the first visit.
    foreign_weight: During the second regime's first visit, the share of the weight behind the
        scores that is on the first regime's episodes.
    reactivation_rate, regime_accuracy: See the functions below.
    banks_used: The banks that were ever active.
    mean_storage, final_storage: The episodes held, with any charges.
    retrieved_tokens: The neighbours retrieved per step, times `episode_tokens`.
    backward_transfer, forward_transfer: See `Transfer`.
"""

from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from overwinter.arrays import Floats, Ints, Mask
from overwinter.measures import Curve, Result, mean_by, mean_or_none
from overwinter.worlds.regime.agent import Agent, RegimeRecord
from overwinter.worlds.regime.rules import Rules, Tasks
from overwinter.worlds.regime.settings import Settings
from overwinter.worlds.regime.timeline import Segment, Timeline

_STEPS_A_POINT = 20

PROBE_TASKS = 24


def score(
    settings: Settings, timeline: Timeline, tasks: Tasks, costs: Floats, record: RegimeRecord
) -> Result:
    steps = np.arange(len(timeline.regime))
    expected = tasks.chances - costs
    level = settings.recovered * settings.p_right
    changes = timeline.segments[1:]
    recoveries = [
        recovery_time(timeline, s, record.success, settings.window, level) for s in changes
    ]
    second = _own_steps(timeline, changes[0]) if changes else steps[:0]
    metrics = {
        "prequential_success": float(record.success.mean()),
        "mean_reward": float((record.success - costs[record.action]).mean()),
        "dynamic_regret": float((expected.max(axis=1) - expected[steps, record.action]).sum()),
        "recovery_time": _mean(recoveries),
        "recovery_time_return": _mean(
            [time for time, s in zip(recoveries, changes, strict=True) if s.is_return]
        ),
        "recurrence_gain": recurrence_gain(timeline, record.success, settings.window),
        "foreign_weight": mean_or_none(record.foreign[second]),
        "reactivation_rate": reactivation_rate(timeline, record.bank),
        "regime_accuracy": regime_accuracy(timeline.regime, record.bank),
        "banks_used": float(len(np.unique(record.bank))),
        "mean_storage": float(record.stored.mean()),
        "final_storage": float(record.stored[-1]),
        "retrieved_tokens": float(record.retrieved.mean() * settings.episode_tokens),
    }
    detected = detection(timeline.segments, record.alarm)
    middles = steps // _STEPS_A_POINT * _STEPS_A_POINT + _STEPS_A_POINT // 2
    curves = {"success": mean_by(middles, record.success)}
    if settings.trace:
        traces: dict[str, NDArray[Any]] = {
            "trace_regime": timeline.regime,
            "trace_bank": record.bank,
            "trace_alarm": record.alarm,
            "trace_success": record.success,
        }
        curves |= {name: _trace(values) for name, values in traces.items()}
    return Result(metrics | (detected if record.detects else dict.fromkeys(detected)), curves)


def detection(segments: Sequence[Segment], alarm: Mask) -> dict[str, float | None]:
    """A segment's first alarm detects it. Any other is false, unless the crossing is still on."""
    delays, misses = [], []
    false_alarms = int(alarm[: segments[0].end].sum())
    for segment in segments[1:]:
        raised = np.flatnonzero(alarm[segment.start : segment.end])
        delays.append(raised[0] if len(raised) else segment.end - segment.start)
        misses.append(not len(raised))
        false_alarms += int((segment.start + raised[1:] >= segment.crossed).sum())
    return {
        "detection_delay": _mean(delays),
        "miss_rate": _mean(misses),
        "false_alarms": float(false_alarms),
    }


def recovery_time(
    timeline: Timeline, segment: Segment, success: Mask, window: int, level: float
) -> int:
    """Steps until the last `window` tasks of the segment's regime reach `level`, or its length."""
    own = _own_steps(timeline, segment)
    totals = np.cumsum(np.append(0, success[own]))
    reached = np.flatnonzero(totals[window:] - totals[:-window] >= level * window - 1e-9)
    end = own[reached[0] + window - 1] + 1 if len(reached) else segment.end
    return int(end - segment.start)


def recurrence_gain(timeline: Timeline, success: Mask, window: int) -> float | None:
    first_visit: dict[int, float] = {}
    gains = []
    for segment in timeline.segments:
        early = success[_own_steps(timeline, segment)[:window]].mean()
        if segment.is_return:
            gains.append(early - first_visit[segment.regime])
        first_visit.setdefault(segment.regime, early)
    return _mean(gains)


def reactivation_rate(timeline: Timeline, bank: Ints) -> float | None:
    """The share of returns served mainly by the bank of the regime's first visit, where that
    bank was the main one of no other regime's first visit."""
    main = {
        s: Counter(bank[s.crossed : s.end].tolist()).most_common(1)[0][0] for s in timeline.segments
    }
    homes = {s.regime: served for s, served in main.items() if not s.is_return}
    owners = Counter(homes.values())
    returns = [(served, homes[s.regime]) for s, served in main.items() if s.is_return]
    return _mean([served == home and owners[home] == 1 for served, home in returns])


def regime_accuracy(regime: Ints, bank: Ints) -> float:
    """The share of steps with the right bank, under the best matching of banks to regimes."""
    banks, place = np.unique(bank, return_inverse=True)
    counts = np.zeros((regime.max() + 1, len(banks)))
    np.add.at(counts, (regime, place), 1)
    return float(counts[linear_sum_assignment(counts, maximize=True)].sum() / len(regime))


def _own_steps(timeline: Timeline, segment: Segment) -> Ints:
    """A segment's steps that are in its own regime. The old regime's would look like a recovery."""
    within = timeline.regime[segment.start : segment.end]
    return segment.start + np.flatnonzero(within == segment.regime)


def _mean(values: Sequence[Any]) -> float | None:
    return mean_or_none(np.array(values))


def _trace(values: NDArray[Any]) -> Curve:
    return mean_by(np.arange(len(values)), values)


class Transfer:
    """Backward and forward transfer, from probe tasks that are put to a copy of the agent.

    Backward transfer is success on a regime at the end of the next segment, less that on leaving.
    Forward transfer is success on a regime just before its first visit, less that of guessing.
    """

    def __init__(self, rules: Rules, timeline: Timeline) -> None:
        self._segments = timeline.segments
        self._probes = [
            rules.draw(np.full(PROBE_TASKS, regime), "probes") for regime in range(timeline.regimes)
        ]
        self._on_leaving = 0.0
        self._backward: list[float] = []
        self._forward: list[float] = []

    def after_segment(self, place: int, agent: Agent) -> None:
        now = self._segments[place].end
        if place:
            left = self._segments[place - 1].regime
            self._backward.append(self._probe(agent, left, now) - self._on_leaving)
        if place + 1 < len(self._segments):
            self._on_leaving = self._probe(agent, self._segments[place].regime, now)
            coming = self._segments[place + 1]
            if not coming.is_return:
                guessing = self._probes[coming.regime].chances.mean()
                self._forward.append(self._probe(agent, coming.regime, now) - guessing)

    def result(self) -> Result:
        measured = {"backward_transfer": self._backward, "forward_transfer": self._forward}
        return Result({name: mean_or_none(np.array(each)) for name, each in measured.items()}, {})

    def _probe(self, agent: Agent, regime: int, now: int) -> float:
        """The expected success of greedy choices. The copy sees the tasks, and no outcomes."""
        frozen, tasks = deepcopy(agent), self._probes[regime]
        rows = range(PROBE_TASKS)
        actions = [frozen.choose(now + row, tasks, row).greedy for row in rows]
        return float(tasks.chances[rows, actions].mean())
