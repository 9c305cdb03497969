"""Play one cell again, and watch what each task was shown and when each note was lost."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from overwinter.arrays import Ints, Mask
from overwinter.memory.entry import Entry
from overwinter.memory.policy import Policy, Task
from overwinter.streams.stream import Schedule, name_day
from overwinter.systems.harness import SystemHarness
from overwinter.systems.system import MemorySystem
from overwinter.tables.cases import CaseLog
from overwinter.worlds.cases.play import HIT, play
from overwinter.worlds.cases.play_system import play_system
from overwinter.worlds.cases.script import Script
from overwinter.worlds.cases.simulation import Cases


@dataclass(frozen=True, eq=False)
class Misses:
    """Arrays have an item for each task, and a note is known by the task that wrote it."""

    log: CaseLog
    scored: Sequence[int]
    is_return: Mask
    silence: Ints
    result: Ints
    shown: list[list[int]]
    note: Ints  # the one that a miss should have found: the latest held, or else the last lost
    lost_at: Ints  # of the task's own note; -1 if it never was

    def when(self, time: int) -> str:
        log = self.log
        day = f"{name_day(float(log.day[time]), log.start)}, " if log.has_times else ""
        return f"{day}task {time:,}"


def explain(
    world: Cases, schedule: Schedule, policy: Policy | MemorySystem, budget: int, seed: int
) -> Misses:
    script = world.prepare(schedule, seed)
    ledger: _Ledger | _SystemLedger
    if isinstance(policy, MemorySystem):
        ledger = _SystemLedger(script)
        result = np.array(play_system(world, script, policy, budget, seed, ledger).result)
    else:
        ledger = _Ledger(script)
        result = np.array(play(world, script, policy, budget, seed, ledger).result)
    return Misses(
        log=script.log,
        scored=script.scored,
        is_return=script.is_return[: len(result)],
        silence=script.silence[: len(result)],
        result=result,
        shown=ledger.shown,
        note=_should_have_found(script, result, ledger.lost_at),
        lost_at=ledger.lost_at,
    )


class _Ledger:
    def __init__(self, script: Script) -> None:
        self.shown: list[list[int]] = []
        self.lost_at = np.full(len(script.tasks), -1)
        self._answer_tokens = script.answer_tokens
        self._held: list[Entry] = []

    def __call__(self, task: Task, context: Sequence[Entry], note: Entry) -> None:
        self.shown.append([entry.written_at for entry in context])
        watched, self._held = [*self._held, note], []
        for entry in watched:
            if not entry.held or entry.tokens < self._answer_tokens[entry.written_at]:
                self.lost_at[entry.written_at] = task.now
            else:
                self._held.append(entry)


class _SystemLedger:
    """A rewritten text stands for the latest note of each answer that it gives."""

    def __init__(self, script: Script) -> None:
        self.shown: list[list[int]] = []
        self.lost_at = np.full(len(script.tasks), -1)
        self._script = script
        self._held: list[int] = []

    def __call__(
        self, now: int, texts: list[str], given: list[Sequence[int]], harness: SystemHarness
    ) -> None:
        script, reader, held = self._script, harness.reader, harness.held
        self.shown.append([])
        for text, answers in zip(texts, given, strict=True):
            latest = dict.fromkeys(reader.told[answer] for answer in answers)
            self.shown[-1] += [reader.notes[text].now] if text in reader.notes else latest
        rewritten = {a for text in held.texts.keys() - reader.notes for a in held.answers_of(text)}
        watched, self._held = self._held, [now]
        for note in watched:
            if script.note_texts[note] in held.texts or script.answers[note] <= rewritten:
                self._held.append(note)
            else:
                self.lost_at[note] = now - 1


def _should_have_found(script: Script, result: Ints, lost_at: Ints) -> Ints:
    notes = np.full(len(result), -1)
    written: dict[int, list[int]] = defaultdict(list)
    until = np.where(lost_at < 0, len(result), lost_at).tolist()
    for now, answers in enumerate(script.answers):
        if result[now] != HIT:
            earlier = (note for answer in answers for note in written[answer])
            notes[now] = max(earlier, key=lambda n: (min(until[n], now), n), default=-1)
        for answer in answers:
            written[answer].append(now)
    return notes
