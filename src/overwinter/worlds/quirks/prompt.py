"""A prompt that tiny models can follow: a system line, three worked turns, and the task."""

from collections.abc import Iterable

from overwinter.models.chat import Message
from overwinter.worlds.quirks.tools import Request, Tool

_SYSTEM = "Reply with one function call. Copy the value from the task or from the tool's note."

_SHIP = Request(Tool("shipit", "dock"), "QF18", 31, is_stated=False)
_PING = Request(Tool("pinger", "line"), "HB62", 7, is_stated=False)
_WRAP = Request(Tool("wrapup", "gate"), "TM90", 54, is_stated=True)
_LOAD = Request(Tool("loader", "crate"), "AW27", 86, is_stated=False)
_WORKED = (
    ([_SHIP.error, _PING.error], _SHIP),
    ([_PING.error, _SHIP.episode], _WRAP),
    ([_LOAD.episode, _LOAD.error, _SHIP.error], _LOAD),
)


def prompt(notes: Iterable[str], request: Request) -> list[Message]:
    messages = [Message("system", _SYSTEM)]
    for worked_notes, worked in _WORKED:
        messages += [_turn(worked_notes, worked), Message("assistant", worked.right_call)]
    return [*messages, _turn(notes, request)]


def _turn(notes: Iterable[str], request: Request) -> Message:
    """One user turn. Notes are sorted, so that the same notes give the same cached request."""
    lines = [f"- {note}" for note in sorted(set(notes))] or ["(none)"]
    return Message("user", "\n".join(["Notes:", *lines, f"Task: {request.task}"]))
