"""What a model is asked: a system line, three worked turns, then the notes and the task.

All before the last turn is the same in every call, so a server reads it only once.
"""

from collections.abc import Sequence

from overwinter.memory.entry import note_text
from overwinter.models.chat import Message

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


def prompt(notes: Sequence[str], task: str) -> list[Message]:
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
