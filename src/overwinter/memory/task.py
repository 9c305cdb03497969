"""What a policy is told before a task, and after it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from overwinter.arrays import Floats
from overwinter.memory.entry import Entry

_UNKNOWN_QUALITY = 0.5


@dataclass(frozen=True, eq=False, slots=True)  # frozen, since cells share their tasks
class Task:
    """All that a policy or a search sees of a task before it is tried.

    Attributes:
        now: The task's number, from 0.
        label: Its family, as far as the agent knows it.
        query: Its vector, of length 1.
        text: Its text, or None in a world that has no text.
        passages: The vectors of its text's parts, if that is long.
    """

    now: int
    label: int
    query: Floats
    text: str | None = None
    passages: Sequence[Floats] = ()


@dataclass(eq=False, slots=True)
class Outcome:
    """How a task went, and what it leaves to remember.

    Attributes:
        quality: From 0 to 1. If it is unknown, it is 0.5, so that arithmetic on it still works.
        context: The entries that were shown to the agent.
        choice: The place of that context among the candidates that `contexts` gave.
        offers: New entries that the policy may keep: any skills, then any episode.
        helped: The shown entries that helped, or None if that is unknown.
        quality_known: Whether the agent said how the task went.
    """

    quality: float
    context: Sequence[Entry]
    choice: int
    offers: Sequence[Entry]
    helped: Sequence[Entry] | None = None
    quality_known: bool = True

    @classmethod
    def unknown(cls, context: Sequence[Entry] = (), offers: Sequence[Entry] = ()) -> Self:
        """The outcome of a task that had no report, with its `context` and its `offers`."""
        return cls(_UNKNOWN_QUALITY, context, 0, offers, None, False)
