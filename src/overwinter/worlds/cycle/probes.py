"""Optional measurements: each law's prediction beside what happened, and a row for every task."""

import math
from abc import ABC, abstractmethod
from collections import OrderedDict
from dataclasses import dataclass, field

import numpy as np

from overwinter.measures import Curve, Result, mean_by, mean_or_none
from overwinter.memory.entry import Entry
from overwinter.memory.memory import Memory
from overwinter.memory.policy import Outcome
from overwinter.memory.store import Store
from overwinter.streams.retention import tasks_until
from overwinter.streams.silence import nearest_mark
from overwinter.worlds.cycle import laws
from overwinter.worlds.cycle.draws import Draws
from overwinter.worlds.cycle.play import CycleRecord, Watcher
from overwinter.worlds.cycle.scoring import Tally
from overwinter.worlds.cycle.script import CycleStep
from overwinter.worlds.cycle.settings import COLUMNS, Settings
from overwinter.worlds.task_record import TaskRecord

_SWEEP_EVERY = 1000  # tasks. Dropped entries would pile up behind one that is held for ever.


@dataclass
class Probe(Watcher, ABC):
    settings: Settings
    draws: Draws
    budget: int

    @abstractmethod
    def result(self, record: CycleRecord, tasks: Tally) -> Result: ...


@dataclass
class LongestIdle(Probe):
    idlest_first: OrderedDict[Entry, None] = field(default_factory=OrderedDict)
    longest: int = 0

    def after_learning(self, step: CycleStep, outcome: Outcome) -> None:
        entries = self.idlest_first
        for entry in outcome.context:
            entries.move_to_end(entry)
        for entry in outcome.offers:
            entries[entry] = None
        if step.task.now % _SWEEP_EVERY == 0:
            for gone in [entry for entry in entries if not entry.held]:
                del entries[gone]
        while entries:
            idlest = next(iter(entries))
            if idlest.held:
                self.longest = max(self.longest, step.task.now - idlest.used_at)
                break
            del entries[idlest]

    def result(self, record: CycleRecord, tasks: Tally) -> Result:
        bound = laws.lru_idle_bound(self.settings, self.budget)
        return Result({"longest_idle": self.longest, "longest_idle_law": bound}, {})


@dataclass
class ShrunkenSuccess(Probe):
    """Measures success by halvings. It counts them from the size, independently of `fidelity`."""

    halvings: list[float] = field(default_factory=list)
    needs: list[int] = field(default_factory=list)  # their numbers

    def before_learning(self, step: CycleStep, outcome: Outcome) -> None:
        for need in step.needs:
            for entry in outcome.context:
                if entry.key == need.key:
                    if entry.kind == "skill" and entry.written_at >= need.changed_at:
                        self.halvings.append(math.log2(self.settings.skill_tokens / entry.tokens))
                        self.needs.append(need.number)
                    break

    def result(self, record: CycleRecord, tasks: Tally) -> Result:
        halvings, met = np.array(self.halvings), tasks.met[self.needs]
        by_count = {k: laws.success_after_halvings(self.settings, k) for k in set(self.halvings)}
        law = np.array([by_count[k] for k in self.halvings])
        return Result(
            {
                "shrunken_success": mean_or_none(met[halvings > 0]),
                "shrunken_success_law": mean_or_none(law[halvings > 0]),
            },
            {"compression": mean_by(halvings, met), "compression_law": mean_by(halvings, law)},
        )


@dataclass
class SkillsIntact(Probe):
    """Of the skills in a family's store when it fell silent, the share unchanged on its return."""

    left: dict[int, list[tuple[Entry, int]]] = field(default_factory=dict)
    silences: list[int] = field(default_factory=list)
    intact: list[bool] = field(default_factory=list)

    def before_learning(self, step: CycleStep, outcome: Outcome) -> None:
        silence = self.draws.windows.returns.silence.item(step.task.now)
        if silence > 0:
            for entry, tokens in self.left[int(self.draws.stream.family[step.task.now])]:
                self.silences.append(silence)
                self.intact.append(entry.held and entry.tokens == tokens)

    def after_learning(self, step: CycleStep, outcome: Outcome) -> None:
        families, now = self.draws.stream.family, step.task.now
        family, rules = families.item(now), self.settings.rules
        if now + 1 == len(families) or families.item(now + 1) == family:
            return  # it does not fall silent here
        keys = self.draws.rule_keys[family * rules : (family + 1) * rules].tolist()
        store = _serving_store(outcome)
        skills = [] if store is None else map(store.get, keys)
        self.left[family] = [(skill, skill.tokens) for skill in skills if skill]

    def result(self, record: CycleRecord, tasks: Tally) -> Result:
        marks, intact = nearest_mark(np.array(self.silences, dtype=int)), np.array(self.intact)
        return Result(
            {"skills_intact": mean_or_none(intact)},
            {"intact": mean_by(marks, intact), "intact_law": mean_by(marks, np.ones(len(marks)))},
        )


class Acquisition(Probe):
    def result(self, record: CycleRecord, tasks: Tally) -> Result:
        measured = mean_or_none(tasks_until(tasks.found_all, self.draws.stream.family))
        law = laws.acquisition_tasks(self.settings)
        return Result({"acquisition_tasks": measured, "acquisition_tasks_law": law}, {})


class BreakEven(Probe):
    """Gives law 5's predictions. They assume strict turns, and are null on any other stream."""

    def result(self, record: CycleRecord, tasks: Tally) -> Result:
        family, families = self.draws.stream.family, self.settings.families
        visit = len(family) // (1 + int(np.count_nonzero(np.diff(family))))
        owning = forgetting = None
        if np.array_equal(family, np.arange(len(family)) // visit % families):
            cycles = len(family) / (visit * families)
            owning = laws.overall_if_owning(self.settings, self.budget, visit, cycles)
            forgetting = laws.overall_if_forgetting(self.settings, visit)
        return Result({"overall_owning_law": owning, "overall_forgetting_law": forgetting}, {})


LAW_PROBES = (LongestIdle, ShrunkenSuccess, SkillsIntact, Acquisition, BreakEven)


@dataclass
class Trace(Probe):
    """Per task: its family, the store that served it, and whether there was a tournament."""

    numbers: dict[Store, int] = field(default_factory=dict)  # in order of first use
    served: dict[int, int] = field(default_factory=dict)

    def after_learning(self, step: CycleStep, outcome: Outcome) -> None:
        store = _serving_store(outcome)
        if store is not None:
            self.served[step.task.now] = self.numbers.setdefault(store, len(self.numbers))

    def result(self, record: CycleRecord, tasks: Tally) -> Result:
        def per_task(values: dict[int, int]) -> Curve:
            return mean_by(np.array(list(values)), np.array(list(values.values())))

        tournaments = (int(calls > 1) for calls in record.calls)
        return Result(
            {},
            {
                "trace_family": per_task(dict(enumerate(self.draws.stream.family.tolist()))),
                "trace_store": per_task(self.served),
                "trace_tournament": per_task(dict(enumerate(tournaments))),
            },
        )


def _serving_store(outcome: Outcome) -> Store | None:
    """The store that took the task's offers or, failing that, gave its context."""
    return next((entry.store for entry in (*outcome.offers, *outcome.context) if entry.held), None)


class TaskRows(Watcher):
    """Makes a cell's record, for a user's metrics."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._shown: list[int] = []
        self._held: list[int] = []

    def before_learning(self, step: CycleStep, outcome: Outcome) -> None:
        self._shown.append(sum(entry.tokens for entry in outcome.context))

    def after_learning(self, step: CycleStep, outcome: Outcome) -> None:
        self._held.append(self._memory.tokens)

    def record(self, draws: Draws, played: CycleRecord, tasks: Tally) -> TaskRecord:
        stream, windows = draws.stream, draws.windows
        return TaskRecord(
            COLUMNS,
            time=range(len(stream)),
            day=stream.day,
            family=[str(stream.names[family]) for family in stream.family.tolist()],
            silence=windows.returns.silence,
            is_return=windows.returns.is_return,
            just_back=windows.just_back,
            active=windows.active,
            quality=tasks.quality,
            found_all=tasks.found_all,
            calls=played.calls,
            context_tokens=self._shown,
            held_tokens=self._held,
        )
