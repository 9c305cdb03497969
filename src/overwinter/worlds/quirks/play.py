"""Run a policy through a script of tasks, with a model making the tool calls."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from overwinter.memory.entry import Entry, Kind
from overwinter.memory.harness import Harness
from overwinter.memory.ledger import PolicyError
from overwinter.memory.policy import Task
from overwinter.models.chat import Chat
from overwinter.models.embedders.minilm import count_tokens, embed
from overwinter.models.endpoint import Model
from overwinter.models.reply import Reply
from overwinter.worlds.cycle.attempts import ABSENT, SHRUNKEN, STALE, WHOLE
from overwinter.worlds.cycle.play import Record
from overwinter.worlds.quirks.prompt import prompt
from overwinter.worlds.quirks.script import Script, Step
from overwinter.worlds.quirks.settings import Settings
from overwinter.worlds.quirks.tools import Request


@dataclass
class Transcript:
    record: Record = field(default_factory=Record)
    replies: list[Reply] = field(default_factory=list)  # per task, to the context that was used


def play(settings: Settings, script: Script, harness: Harness, most_contexts: int) -> Transcript:
    chat = Chat(Model(settings.model, settings.revision), settings)
    transcript = Transcript()
    record = transcript.record
    latest_note: dict[int, Entry] = {}
    lessons: dict[Entry, Request] = {}  # the call that each note was written about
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
    chat: Chat, settings: Settings, step: Step, candidates: Sequence[Sequence[Entry]]
) -> tuple[int, Reply]:
    """Ask with each context until a reply is right. If none is, the first context counts."""
    replies = []
    for choice, context in enumerate(candidates):
        notes = [entry.text or "" for entry in context]
        replies.append(chat.ask(prompt(notes, step.request), settings.reply_tokens))
        if step.request.is_met_by(replies[-1].text):
            return choice, replies[-1]
    return 0, replies[0]


def _found(step: Step, context: Sequence[Entry], lessons: dict[Entry, Request]) -> int:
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
