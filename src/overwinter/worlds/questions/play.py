"""Play a script to a memory, row by row."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from typing import NamedTuple

from overwinter.memory.policy import Policy
from overwinter.systems.system import MemorySystem
from overwinter.worlds.questions.memories import PolicyMemory, Shown, SystemMemory
from overwinter.worlds.questions.script import Script
from overwinter.worlds.questions.settings import Settings

Memory = PolicyMemory | SystemMemory


class Asked(NamedTuple):
    """`hit` and `held` have an item for each fact that the question needed."""

    shown: list[Shown]
    hit: list[bool]
    held: list[bool]
    held_tokens: int
    as_recorded: bool | None  # whether it was shown the notes that a journal says it was


class Played(NamedTuple):
    questions: dict[int, Asked]  # by row
    peak_tokens: int


def play(
    settings: Settings,
    script: Script,
    policy: Policy | MemorySystem,
    budget: int,
    seed: int,
    watcher: Callable[[int, Memory, Asked | None], None] | None = None,
) -> Played:
    """The `watcher` is called after each row."""
    memory: Memory
    questions: dict[int, Asked] = {}
    reporting: dict[int, list[int]] = defaultdict(list)  # questions, by the row that comes before
    peak_tokens = 0
    with ExitStack() as stack:
        if isinstance(policy, MemorySystem):
            memory = SystemMemory(settings, script, policy, budget)
            stack.enter_context(memory.harness.running(seed))
        else:
            memory = PolicyMemory(settings, script, policy, budget, seed)
        can_wait = isinstance(memory, PolicyMemory)  # a system hears only of its latest recall
        for row in script.rows:
            call = script.calls[row]
            if script.log.is_question[row]:
                questions[row] = _ask(script, memory, row)
                reporting[row + (call.get("report_after", 0) if can_wait else 0)].append(row)
            else:
                memory.write(row)
            for earlier in reporting.pop(row, ()):
                _report(settings, script, memory, earlier, questions[earlier])
            if call.get("relearns") and not any(questions[row].hit):
                # Within this task, or time would run faster for a policy that misses more.
                memory.write(script.needs[row][0], script.log.texts[row])
            if watcher:
                watcher(row, memory, questions.get(row))
            peak_tokens = max(peak_tokens, memory.tokens)
    return Played(questions, peak_tokens)


def _ask(script: Script, memory: Memory, row: int) -> Asked:
    shown, held = memory.ask(row)
    hit = [any(fact in note.facts for note in shown) for fact in script.needs[row]]
    recorded = script.calls[row].get("shown")
    is_same = None if recorded is None else _ids(script, shown) == recorded
    return Asked(shown, hit, held, memory.tokens, is_same)


def _report(settings: Settings, script: Script, memory: Memory, row: int, asked: Asked) -> None:
    """A journal's report is given as it was, unless other notes were shown."""
    call, needs = script.calls[row], set(script.needs[row])
    told = call.get("report") if script.is_journal else needs and "notes"
    if not told or settings.feedback == "none":
        return
    if asked.as_recorded or not needs:
        helped = call.get("evidence", ())
        places = [n for n, name in enumerate(_ids(script, asked.shown)) if name in helped]
        went_well = call.get("success", bool(places))
    else:
        places = [n for n, note in enumerate(asked.shown) if not needs.isdisjoint(note.facts)]
        went_well = bool(places)
    memory.report(row, went_well, places if told == settings.feedback == "notes" else None)


def _ids(script: Script, shown: list[Shown]) -> list[str]:
    return ["" if note.row is None else script.log.ids[note.row] for note in shown]
