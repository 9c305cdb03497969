"""Play a script to a policy. A task is a hit if a shown note has its answer."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from time import perf_counter

from overwinter.memory.entry import Entry, Kind
from overwinter.memory.harness import Harness
from overwinter.memory.policy import Policy, Task
from overwinter.worlds.cases.agents import Agent, Attempt, agent_for
from overwinter.worlds.cases.script import Script
from overwinter.worlds.cases.settings import Settings

# How a task went. Plain integers, as an enum is slow in this loop.
HIT, NEVER_SEEN, EVICTED, NOT_FOUND = range(4)

# Is told of each task, its context and its note, once the policy has learned from it.
Watcher = Callable[[Task, Sequence[Entry], Entry], None]


@dataclass
class CasesRecord:
    """An item for each task."""

    result: list[int] = field(default_factory=list)
    first_choice: list[bool] = field(default_factory=list)
    calls: list[int] = field(default_factory=list)
    context_tokens: list[int] = field(default_factory=list)
    held_tokens: list[int] = field(default_factory=list)  # as the task leaves memory
    seconds: list[float] = field(default_factory=list)
    attempts: list[Attempt] = field(default_factory=list)  # empty if no agent acts


class Notes:
    """What the notes say, which only the world can judge."""

    def __init__(self, script: Script) -> None:
        self._script = script
        self._cut: set[Entry] = set()  # shrunk until their answer is gone
        self._by_answer: dict[int, list[Entry]] = defaultdict(list)

    def write(self, task: Task, is_skill: bool) -> Entry:
        script, now = self._script, task.now
        key = (script.skill_keys if is_skill else script.episode_keys)[now]
        kind: Kind = "skill" if is_skill else "episode"
        tokens, said = script.note_tokens[now], script.log.answer_text(now)
        note = Entry(key, kind, tokens, task.label, task.query, now, said, task.text, answer=said)
        note.passages = script.note_passages[now]
        for answer in script.answers[now]:
            self._by_answer[answer].append(note)
        return note

    def helping(self, context: Sequence[Entry], now: int) -> list[Entry]:
        answers, cut = self._script.answers, self._cut
        misses = answers[now].isdisjoint
        return [e for e in context if not misses(answers[e.written_at]) and e not in cut]

    def answers(self, note: Entry) -> Sequence[int]:
        return () if note in self._cut else self._script.log.answers[note.written_at]

    def why_missed(self, now: int) -> int:
        if self._script.silence[now] < 0:
            return NEVER_SEEN
        for answer in self._script.answers[now]:
            notes = self._by_answer[answer]
            while notes and (not notes[-1].held or notes[-1] in self._cut):
                notes.pop()
            if notes:
                return NOT_FOUND
        return EVICTED

    def shorten(self, note: Entry, tokens: int) -> tuple[str | None, str]:
        """The task's text goes first. The note is still found by its vector."""
        script, written = self._script, note.written_at
        room = tokens - script.answer_tokens[written]
        if room < 0:
            self._cut.add(note)
            return None, ""
        text, whole = script.log.texts[written], script.note_tokens[written] - tokens + room
        return text[: len(text) * room // whole], script.log.answer_text(written)


def play(
    settings: Settings,
    script: Script,
    policy: Policy,
    budget: int,
    seed: int,
    watcher: Watcher | None = None,
) -> CasesRecord:
    notes, record = Notes(script), CasesRecord()
    harness = Harness(
        policy,
        budget=budget,
        seed=seed,
        top_k=settings.top_k,
        days=script.log.day.tolist(),
        search=settings.search() if settings.search else None,
        merge=settings.merge,
        halving_fidelity=0.5,  # so fidelity is the share of a note's tokens that is left
        truth=script,
        shorten=notes.shorten,
    )
    has_kinds, is_told = settings.has_kinds, settings.feedback != "none"
    is_told_which = settings.feedback == "notes"
    agent = agent_for(settings, script, seed)
    for task in script.tasks:
        now, choice, began = task.now, 0, perf_counter()
        contexts = harness.ask(task)
        helped = notes.helping(contexts[0], now)
        record.first_choice.append(bool(helped) and helped[0] is contexts[0][0])
        if agent:
            tried = contexts if is_told else contexts[:1]
            choice, attempt = _best_attempt(agent, notes, tried, now)
            helped = notes.helping(contexts[choice], now)
        elif len(contexts) > 1 and is_told and not helped:  # only feedback tells which was best
            choice = next((n for n, each in enumerate(contexts) if notes.helping(each, now)), 0)
            helped = notes.helping(contexts[choice], now)
        record.result.append(HIT if helped else notes.why_missed(now))
        record.calls.append(len(contexts) if is_told else 1)
        record.context_tokens.append(sum(entry.tokens for entry in contexts[choice]))

        is_right = bool(helped)
        if agent:
            record.attempts.append(attempt)
            is_right, helped = attempt.is_right, [contexts[choice][n] for n in attempt.helped]
            began, agent.seconds = began + agent.seconds, 0
        note = notes.write(task, is_skill=not (has_kinds and is_right))
        quality = float(is_right) if is_told else None
        told = helped if is_told_which else None
        harness.report(task, contexts[choice], quality, told, choice)
        harness.write([note])
        record.held_tokens.append(harness.memory.tokens)
        record.seconds.append(perf_counter() - began)
        if watcher:
            watcher(task, contexts[choice], note)
    return record


def _best_attempt(
    agent: Agent, notes: Notes, contexts: Sequence[Sequence[Entry]], now: int
) -> tuple[int, Attempt]:
    """A tie goes to the first, so the contexts after a right answer need not be tried."""
    attempts = []
    for context in contexts:
        texts = [note.text or "" for note in context]
        attempts.append(agent.attempt(now, texts, [notes.answers(note) for note in context]))
        if attempts[-1].success == 1:
            break
    return max(enumerate(attempts), key=lambda each: each[1].success)
