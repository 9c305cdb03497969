"""The `quirks` world: a policy runs through a script of tasks, and a model makes the calls."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from overwinter.measures import Result, mean_or_none
from overwinter.memory.entry import Entry, Kind
from overwinter.memory.harness import Harness
from overwinter.memory.ledger import PolicyError
from overwinter.memory.policy import Policy, Task
from overwinter.models.chat import Chat
from overwinter.models.embedders.minilm import count_tokens, cut, embed
from overwinter.models.endpoint import Model
from overwinter.models.reply import Reply
from overwinter.streams.stream import Schedule, Stream
from overwinter.worlds.cycle.draws import CycleTruth
from overwinter.worlds.cycle.play import ABSENT, SHRUNKEN, STALE, WHOLE, CycleRecord
from overwinter.worlds.cycle.scoring import score, tally
from overwinter.worlds.quirks.script import QuirksStep, Script, write_script
from overwinter.worlds.quirks.settings import Settings
from overwinter.worlds.quirks.tools import ToolRequest, prompt
from overwinter.worlds.world import World


@dataclass
class Transcript:
    record: CycleRecord = field(default_factory=CycleRecord)
    replies: list[Reply] = field(default_factory=list)  # per task, to the context that was used


def play(settings: Settings, script: Script, harness: Harness, most_contexts: int) -> Transcript:
    chat = Chat(Model(settings.model, settings.revision), settings)
    transcript = Transcript()
    record = transcript.record
    latest_note: dict[int, Entry] = {}
    lessons: dict[Entry, ToolRequest] = {}  # the call that each note was written about
    for step in script.steps:
        task, request = step.task, step.request
        contexts = harness.ask(task)
        if len(contexts) > most_contexts:
            raise PolicyError(
                f"it gave {len(contexts)} contexts at task {task.now}, and each is a model call. "
                f"Its method `most_contexts` must allow for them, and returns {most_contexts}"
            )
        choice, reply = _best_reply(chat, settings, step, contexts)
        met, found = request.is_met_by(reply.text), _found(step, contexts[choice], lessons)

        last = latest_note.get(step.note_key) if found == ABSENT else None
        if last and not last.held and task.now - last.used_at <= settings.active_window:
            record.recent_losses.append(task.now)
        offers = []
        if not met:
            offers.append(_offer(step.note_key, "skill", request.error, task))
            latest_note[step.note_key] = offers[0]
            lessons[offers[0]] = request
        if step.clutter:
            offers.append(_offer(step.clutter[0], "skill", step.clutter[1], task))
        offers.append(_offer(step.episode_key, "episode", request.episode, task))

        record.calls.append(len(contexts))
        record.found.append(found)
        record.met.append(met)
        transcript.replies.append(reply)
        harness.report(task, contexts[choice], float(met), choice=choice)
        harness.write(offers)
    return transcript


def _best_reply(
    chat: Chat, settings: Settings, step: QuirksStep, candidates: Sequence[Sequence[Entry]]
) -> tuple[int, Reply]:
    """Ask with each context until a reply is right. If none is, the first context counts."""
    replies = []
    for choice, context in enumerate(candidates):
        notes = [entry.text or "" for entry in context]
        replies.append(chat.ask(prompt(notes, step.request), settings.reply_tokens))
        if step.request.is_met_by(replies[-1].text):
            return choice, replies[-1]
    return 0, replies[0]


def _found(step: QuirksStep, context: Sequence[Entry], lessons: dict[Entry, ToolRequest]) -> int:
    """Whether the tool's note was absent, stale, cut or whole. Only the metrics use this."""
    note = next((entry for entry in context if entry.key == step.note_key), None)
    if note is None:
        return ABSENT
    if lessons[note].error != step.request.error:
        return STALE
    return WHOLE if note.fidelity == 1 else SHRUNKEN


def _offer(key: int, kind: Kind, text: str, task: Task) -> Entry:
    """Notes with the same text are interchangeable here."""
    tokens = count_tokens(text)
    return Entry(key, kind, tokens, task.label, embed(text), task.now, text, answer=text)


class Quirks(Settings, World):
    """Made-up tools with hidden quirks. A real model reads real notes, and writes each call."""

    def prepare(self, schedule: Schedule, seed: int) -> Script:
        return write_script(self, schedule.drawn(self.families, seed), seed)

    def simulate(self, prepared: Script, policy: Policy, budget: int, seed: int) -> Result:
        draws = prepared.draws
        harness = Harness(
            policy,
            budget=budget,
            seed=seed,
            top_k=self.top_k,
            days=draws.stream.day.tolist(),
            halving_fidelity=self.as_cycle().halving_fidelity,
            truth=CycleTruth(draws),
            shorten=lambda entry, tokens: (None, cut(entry.text, tokens)),
        )
        transcript = play(self, prepared, harness, self.most_contexts(policy, draws.stream))
        record = transcript.record
        common = score(draws, record, tally(draws, record), harness.peak_tokens)
        return common | _of_the_model(prepared, transcript)

    def most_contexts(self, policy: Policy, stream: Stream) -> int:
        inferred = len(stream) if self.labels == "inferred" else 0
        return policy.most_contexts(labels=max(len(stream.names), inferred))


def _of_the_model(script: Script, transcript: Transcript) -> Result:
    """Measure the rates of success and the sizes that `cycle` takes as parameters.

    A note is written only after a failure, so tools without one are mostly the guessable ones. For
    success without memory, read `overall` under `no_memory`, and not `success_without_note`.
    """
    found, met = np.array(transcript.record.found), np.array(transcript.record.met)
    requests = [step.request for step in script.steps]
    samples = {
        "success_with_note": met[found == WHOLE],
        "success_with_cut_note": met[found == SHRUNKEN],
        "success_with_stale_note": met[found == STALE],
        "success_without_note": met[found == ABSENT],
        "cut_off_share": [reply.cut_off for reply in transcript.replies],
        "note_tokens": [count_tokens(request.error) for request in requests],
        "episode_tokens": [count_tokens(request.episode) for request in requests],
    }
    return Result({name: mean_or_none(np.array(each)) for name, each in samples.items()}, {})
