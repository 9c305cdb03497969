"""Backward and forward transfer, from probe tasks that are put to a copy of the agent.

Backward transfer is success on a regime at the end of the next segment, less that on leaving it.
Forward transfer is success on a regime just before its first visit, less that of guessing.
"""

from copy import deepcopy

import numpy as np

from overwinter.measures import Result, mean_or_none
from overwinter.worlds.regime.agent import Agent
from overwinter.worlds.regime.rules import Rules
from overwinter.worlds.regime.timeline import Timeline

PROBE_TASKS = 24


class Transfer:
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
