"""What a policy is told before a task, and after it.

Both are tuples that released policies may unpack, so later fields are attributes outside the tuple.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, NoReturn, Self

from overwinter.arrays import Floats
from overwinter.memory.entry import Entry

_UNKNOWN_QUALITY = 0.5


class _TaskFields(NamedTuple):
    now: int  # counts tasks, from 0
    label: int  # the family, as far as the agent knows it
    query: Floats  # of length 1


class Task(_TaskFields):
    """All that a policy sees of a task before it is tried.

    Args:
        now: The task's number, from 0.
        label: Its family, as far as the agent knows it.
        query: Its vector, of length 1.
        text: Its text, or None in a world that has no text.
    """

    text: str | None = None  # None in a world that has no text

    def __new__(cls, now: int, label: int, query: Floats, text: str | None = None) -> Self:
        task = tuple.__new__(cls, (now, label, query))
        if text is not None:
            task.__dict__["text"] = text
        return task

    def _replace(self, **changes: Any) -> Self:
        return type(self)(**(self._asdict() | vars(self) | changes))

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a task is read-only")


class _OutcomeFields(NamedTuple):
    quality: float  # from 0 to 1
    context: Sequence[Entry]  # the context that was used
    choice: int  # its place among the candidates
    offers: Sequence[Entry]  # any fresh skills, then any episode


class Outcome(_OutcomeFields):
    """How a task went, and what it leaves to remember.

    Args:
        quality: From 0 to 1. Given None, it reads as 0.5, and `quality_known` is false.
        context: The entries that were shown to the agent.
        choice: The place of that context among the candidates that `contexts` gave.
        offers: New entries that the policy may keep: any skills, then any episode.
        helped: The shown entries that helped, or None if that is unknown.
    """

    helped: Sequence[Entry] | None = None  # the shown entries that helped; None if unknown
    quality_known: bool = True  # if not, `quality` is 0.5, so that arithmetic on it still works

    def __new__(
        cls,
        quality: float | None,
        context: Sequence[Entry],
        choice: int,
        offers: Sequence[Entry],
        helped: Sequence[Entry] | None = None,
    ) -> Self:
        number = _UNKNOWN_QUALITY if quality is None else quality
        outcome = tuple.__new__(cls, (number, context, choice, offers))
        if quality is None:
            outcome.__dict__["quality_known"] = False
        if helped is not None:
            outcome.__dict__["helped"] = helped
        return outcome

    def _replace(self, **changes: Any) -> Self:
        quality = self.quality if self.quality_known else None
        given: dict[str, Any] = {**self._asdict(), "quality": quality, "helped": self.helped}
        return type(self)(**(given | changes))

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("an outcome is read-only")
