"""Who acts on the notes: a real model, or a stand-in with a model's rates of success."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from time import perf_counter
from typing import NamedTuple

from overwinter.memory.entry import note_text
from overwinter.models.chat import Chat, Message
from overwinter.models.endpoint import Model
from overwinter.seeding import generator
from overwinter.systems.reading import Names
from overwinter.worlds.cases.contexts import ContextKind, kind_of
from overwinter.worlds.cases.script import Script
from overwinter.worlds.cases.settings import Settings

_SYSTEM = "Each past case ends with its answer. Copy the answer that best fits the new case."

_LEAVE = ("I need a day off", "leave_request")
_SUMS = ("round sums up", "src/sum.c")
_DOORS = ("my badge opens nothing", "door_access")
_WORKED = (
    (
        [("When is pay day?", "pay_dates"), _LEAVE, ("Where do I park?", "parking")],
        ("Can I take Friday off?", _LEAVE[1]),
    ),
    (
        [_SUMS, ("add a logo", "logo.png"), ("fix a typo", "guide.txt")],
        ("avoid an overflow in sums", _SUMS[1]),
    ),
    (
        [_DOORS, ("no toner left", "printer_supplies"), ("the lift is stuck", "lift")],
        ("the reader ignores my badge", _DOORS[1]),
    ),
)


class Attempt(NamedTuple):
    context: ContextKind
    is_right: bool
    success: float  # a stand-in's chance, which is less noisy than its luck; else 0 or 1
    helped: list[int]  # places of the notes that gave the answer, if it was right
    cut_off: bool = False


class Agent(ABC):
    seconds = 0.0  # spent waiting for a model, which is no cost of the memory

    @abstractmethod
    def attempt(self, now: int, texts: Sequence[str], given: Sequence[Sequence[int]]) -> Attempt:
        """`given` holds the answers that each of the notes' `texts` gives."""


class ModelAgent(Agent):
    """It is right if the first of the log's answers that its reply names is the task's."""

    def __init__(self, settings: Settings, script: Script) -> None:
        self._chat = Chat(Model(settings.model, settings.revision), settings)
        self._script, self._reply_tokens = script, settings.reply_tokens
        self._names = Names(script.log.names)

    def attempt(self, now: int, texts: Sequence[str], given: Sequence[Sequence[int]]) -> Attempt:
        wanted, began = self._script.answers[now], perf_counter()
        reply = self._chat.ask(prompt(texts, self._script.log.texts[now]), self._reply_tokens)
        self.seconds += perf_counter() - began
        right = wanted.intersection(next(self._names.found_in(reply.text), ()))
        helped = [place for place, answers in enumerate(given) if not right.isdisjoint(answers)]
        kind = kind_of([not wanted.isdisjoint(answers) for answers in given])
        return Attempt(kind, bool(right), float(bool(right)), helped, reply.cut_off)


class StandIn(Agent):
    """Every policy meets the same luck."""

    def __init__(self, rates: Mapping[ContextKind, float], script: Script, seed: int) -> None:
        self._rates, self._script = rates, script
        self._luck: list[float] = generator(seed, "agent").random(len(script.tasks)).tolist()

    def attempt(self, now: int, texts: Sequence[str], given: Sequence[Sequence[int]]) -> Attempt:
        helps = [not self._script.answers[now].isdisjoint(answers) for answers in given]
        kind = kind_of(helps)
        is_right = self._luck[now] < self._rates[kind]
        helped = [place for place, does in enumerate(helps) if does and is_right]
        return Attempt(kind, is_right, self._rates[kind], helped)


def agent_for(settings: Settings, script: Script, seed: int) -> Agent | None:
    """With no agent, a hit is a success."""
    if settings.model:
        return ModelAgent(settings, script)
    return StandIn(settings.rates, script, seed) if settings.rates else None


def prompt(notes: Sequence[str], task: str) -> list[Message]:
    """A system line, three worked turns, then the notes and the task.

    All before the last turn is the same in every call, so a server reads it only once.
    """
    messages = [Message("system", _SYSTEM)]
    for cases, (worked_task, answer) in _WORKED:
        worked_notes = [note_text(*case) for case in cases]
        messages += [_turn(worked_notes, worked_task), Message("assistant", answer)]
    return [*messages, _turn(notes, task)]


def _turn(notes: Sequence[str], task: str) -> Message:
    """The policy's first note stands next to the task, where a small model heeds it most."""
    lines = [" => ".join(map(_on_one_line, note.rsplit("\n", 1))) for note in reversed(notes)]
    return Message("user", "\n".join([*lines, f"New: {_on_one_line(task)}"]))


def _on_one_line(text: str) -> str:
    return " ".join(text.split())
