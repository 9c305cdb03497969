"""Play one cell again, and watch every skill from its first offer to its loss."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from overwinter.arrays import Ints
from overwinter.memory.entry import Entry
from overwinter.memory.memory import Memory
from overwinter.memory.policy import Outcome, Policy
from overwinter.streams.stream import Schedule, Stream, name_day
from overwinter.worlds.cycle.draws import Draws
from overwinter.worlds.cycle.play import Watcher, harness_for, play
from overwinter.worlds.cycle.schedules.log import Log
from overwinter.worlds.cycle.script import CycleStep
from overwinter.worlds.cycle.simulation import Cycle

_MOST_LOOKS = 1200  # about one for each pixel of a figure


class Loss(NamedTuple):
    """A skill of which memory no longer has a copy. Times count tasks."""

    family: int
    time: int
    missed_at: list[int]  # the tasks that needed it before it was learned again


@dataclass(frozen=True, eq=False)
class SkillHistory:
    """What one replayed cell's memory held, and what it lost."""

    stream: Stream
    start: np.datetime64 | None  # of the stream's day 0, if it has dates
    skills: int  # per family
    times: Ints  # the tasks after which memory was looked at
    held: NDArray[np.float32]  # per family and time: its skills, each counted by its fidelity
    skill_tokens: Ints  # per time
    tokens: Ints  # per time
    losses: list[Loss]
    needs: int  # how often a task needed a skill that had been learned before
    unretrieved: int  # how often that skill was held, and yet not in the context

    @property
    def missed(self) -> Ints:
        """Per family, the needs that found their skill lost."""
        families = [loss.family for loss in self.losses for _ in loss.missed_at]
        return np.bincount(np.array(families, dtype=int), minlength=len(self.stream.names))

    def when(self, time: int) -> str:
        return name_day(float(self.stream.day[time]), self.start)


def explain(
    world: Cycle, schedule: Schedule, policy: Policy, budget: int, seed: int
) -> SkillHistory:
    script = world.prepare(schedule, seed)
    harness = harness_for(world, script.draws, policy, budget, seed)
    ledger = _Ledger(script.draws, world.rules, harness.memory)
    play(world, script, harness, [ledger])
    return SkillHistory(
        stream=script.draws.stream,
        start=schedule.read().start if isinstance(schedule, Log) else None,
        skills=world.rules,
        times=ledger.times,
        held=ledger.held,
        skill_tokens=np.array(ledger.skill_tokens),
        tokens=np.array(ledger.tokens),
        losses=ledger.losses,
        needs=ledger.needs,
        unretrieved=ledger.unretrieved,
    )


class _Ledger(Watcher):
    def __init__(self, draws: Draws, rules: int, memory: Memory) -> None:
        tasks = len(draws.stream)
        looks = min(tasks, _MOST_LOOKS)
        self.times = np.arange(1, looks + 1) * tasks // looks - 1
        self.held = np.zeros((len(draws.stream.names), looks), dtype=np.float32)
        self.skill_tokens: list[int] = []
        self.tokens: list[int] = []
        self.losses: list[Loss] = []
        self.needs = self.unretrieved = 0

        self._memory = memory
        self._family_of = {key: rule // rules for rule, key in enumerate(draws.rule_keys.tolist())}
        self._rule_key_of = draws.rule_key_of
        self._copies: list[Entry] = []  # a policy with several stores may hold a skill in each
        self._learned: set[int] = set()
        self._lost: dict[int, Loss] = {}

    def before_learning(self, step: CycleStep, outcome: Outcome) -> None:
        now = step.task.now
        self._note_losses(now)  # a policy may expire entries just before it searches
        shown = {self._rule_key_of.get(entry.key) for entry in outcome.context}
        for need in step.needs:
            self.needs += need.key in self._learned
            if need.key in self._lost:
                self._lost[need.key].missed_at.append(now)
            elif need.key in self._learned and need.key not in shown:
                self.unretrieved += 1

    def after_learning(self, step: CycleStep, outcome: Outcome) -> None:
        for offer in outcome.offers:
            if offer.key in self._rule_key_of:
                self._copies.append(offer)
                self._learned.add(self._rule(offer))
                self._lost.pop(self._rule(offer), None)
        self._note_losses(step.task.now)
        if step.task.now == self.times[len(self.tokens)]:
            self._look()

    def _rule(self, skill: Entry) -> int:
        return self._rule_key_of[skill.key]

    def _note_losses(self, now: int) -> None:
        gone = {self._rule(entry) for entry in self._copies if not entry.held}
        if gone:
            self._copies = [entry for entry in self._copies if entry.held]
            for key in sorted(gone.difference(map(self._rule, self._copies))):
                self._lost[key] = Loss(self._family_of[key], now, [])
                self.losses.append(self._lost[key])

    def _look(self) -> None:
        best: dict[int, float] = {}
        for entry in self._copies:
            best[self._rule(entry)] = max(entry.fidelity, best.get(self._rule(entry), 0))
        families = np.array([self._family_of[key] for key in best], dtype=int)
        self.held[:, len(self.tokens)] = np.bincount(families, list(best.values()), len(self.held))
        self.skill_tokens.append(sum(entry.tokens for entry in self._copies))
        self.tokens.append(self._memory.tokens)
