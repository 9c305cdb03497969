"""Play a script to an outside memory system. A task is a hit if a shown text gives its answer."""

from collections.abc import Callable, Sequence

from overwinter.systems.system import MemorySystem
from overwinter.worlds.cases.agents import agent_for
from overwinter.worlds.cases.play import EVICTED, HIT, NEVER_SEEN, NOT_FOUND, CasesRecord
from overwinter.worlds.cases.script import Script
from overwinter.worlds.cases.settings import Settings
from overwinter.worlds.cases.system_harness import SystemHarness

# Is told of each task, its texts and the answers of each, before the system remembers it.
Watcher = Callable[[int, list[str], list[Sequence[int]], SystemHarness], None]


def play_system(
    settings: Settings,
    script: Script,
    system: MemorySystem,
    budget: int,
    seed: int,
    watcher: Watcher | None = None,
) -> CasesRecord:
    harness, record = SystemHarness(system, settings, script, budget), CasesRecord()
    agent = agent_for(settings, script, seed)
    with harness.running(seed):
        for now, wanted in enumerate(script.answers):
            texts = harness.recall(now)
            given = _credited(harness, texts, settings.top_k)
            helps = [not wanted.isdisjoint(answers) for answers in given]
            record.result.append(HIT if any(helps) else _why_missed(harness, wanted))
            record.first_choice.append(any(helps[:1]))
            record.calls.append(1)
            record.context_tokens.append(sum(map(harness.reader.tokens, texts)))
            if watcher:
                watcher(now, texts, given, harness)

            is_right, places = any(helps), [place for place, did in enumerate(helps) if did]
            if agent:
                record.attempts.append(attempt := agent.attempt(now, texts, given))
                is_right, places = attempt.is_right, attempt.helped
            if settings.feedback != "none":
                helped = [texts[place] for place in places]
                harness.feedback(is_right, helped if settings.feedback == "notes" else None)
            harness.remember(now)
            record.held_tokens.append(harness.held.tokens)
            record.seconds.append(harness.seconds)
    return record


def _credited(harness: SystemHarness, texts: list[str], top_k: int) -> list[Sequence[int]]:
    """For each text, the answers that count: those that the system was told and holds, and in all
    no more than `top_k` notes could give. A list of every answer is no memory."""
    reader, credited = harness.reader, []
    room = top_k * reader.widest
    for text in texts:
        held = [a for a in reader.answers(text) if a in reader.told and harness.held.answers[a]]
        credited.append(held[:room])
        room -= len(credited[-1])
    return list(credited)


def _why_missed(harness: SystemHarness, wanted: frozenset[int]) -> int:
    told = wanted & harness.reader.told.keys()
    if not told:
        return NEVER_SEEN
    return NOT_FOUND if any(harness.held.answers[answer] for answer in told) else EVICTED
