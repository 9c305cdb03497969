"""Play a script to an outside memory system. A task is a hit if a shown text gives its answer."""

from collections.abc import Callable, Sequence

from overwinter.systems.harness import SystemHarness
from overwinter.systems.reading import Told
from overwinter.systems.system import MemorySystem
from overwinter.worlds.cases.agents import agent_for
from overwinter.worlds.cases.play import EVICTED, HIT, NEVER_SEEN, NOT_FOUND, CasesRecord
from overwinter.worlds.cases.script import Script
from overwinter.worlds.cases.settings import Settings
from overwinter.worlds.embedders import load_embedder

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
    log, record, embedder = script.log, CasesRecord(), load_embedder(settings.embedder)
    vectors = {log.texts[task.now]: task.query for task in script.tasks}
    harness = SystemHarness(system, budget, settings.top_k, embedder, vectors, log.names)
    agent = agent_for(settings, script, seed)
    with harness.running(seed):
        for now, wanted in enumerate(script.answers):
            texts = harness.recall(now, log.texts[now])
            given = harness.credited(texts)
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
            told = Told(now, log.answers[now], script.note_tokens[now])
            harness.remember(log.texts[now], log.answer_text(now), told)
            record.held_tokens.append(harness.held.tokens)
            record.seconds.append(harness.seconds)
    return record


def _why_missed(harness: SystemHarness, wanted: frozenset[int]) -> int:
    told = wanted & harness.reader.told.keys()
    if not told:
        return NEVER_SEEN
    return NOT_FOUND if any(harness.held.answers[answer] for answer in told) else EVICTED
