"""Play a script to a memory, row by row."""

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


class Played(NamedTuple):
    questions: dict[int, Asked]  # by row
    peak_tokens: int


def play(
    settings: Settings,
    script: Script,
    policy: Policy | MemorySystem,
    budget: int,
    seed: int,
    watcher: Callable[[int, Memory], None] | None = None,
) -> Played:
    """The `watcher` is called after each note."""
    memory: Memory
    questions, peak_tokens = {}, 0
    with ExitStack() as stack:
        if isinstance(policy, MemorySystem):
            memory = SystemMemory(settings, script, policy, budget)
            stack.enter_context(memory.harness.running(seed))
        else:
            memory = PolicyMemory(settings, script, policy, budget, seed)
        for row in script.rows:
            if script.log.is_question[row]:
                questions[row] = _ask(settings, memory, row, script.needs[row])
            else:
                memory.write(row)
                if watcher:
                    watcher(row, memory)
            peak_tokens = max(peak_tokens, memory.tokens)
    return Played(questions, peak_tokens)


def _ask(settings: Settings, memory: Memory, row: int, needs: list[int]) -> Asked:
    shown, held = memory.ask(row)
    hit = [any(fact in note.facts for note in shown) for fact in needs]
    if needs and settings.feedback != "none":
        places = [n for n, note in enumerate(shown) if not set(needs).isdisjoint(note.facts)]
        memory.report(any(hit), places if settings.feedback == "notes" else None)
    return Asked(shown, hit, held, memory.tokens)
