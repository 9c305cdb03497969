"""One remembered thing."""

import datetime
from collections import OrderedDict
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Literal
from zlib import crc32

from overwinter.arrays import Floats

if TYPE_CHECKING:
    from overwinter.memory.store import Store

Kind = Literal["skill", "episode"]


class Entry:
    """A note: a skill or an episode.

    A world makes entries, and offers them to the policy. A policy only reads them, and the harness
    does the bookkeeping. Whatever a score or the budget rests on cannot be assigned.

    Args:
        key: Its identity. In a store, it replaces an entry that has the same one.
        kind: "skill" for a lesson, or "episode" for the record of a task.
        tokens: What it takes of the budget.
        label: The label of the task that wrote it.
        vector: What it is found by, of length 1.
        now: The number of the task that wrote it.
        body: What it says, or None in a world that has no text.
        cue: The text that it is found by, if that is not its body.
        answer: Notes with the same answer are interchangeable. None if nobody has said.

    Attributes:
        used_at: The last task that had it in context, or else the task that wrote it.
        uses: How many tasks have had it in context.
        thread: The conversation or document that it is part of, or None.
        date: The day on which it was written, or None.
        imported: Whether it came in a batch that was larger than the budget.
        passages: Further vectors to find it by: of its body, and of a long text's parts.
    """

    __slots__ = (
        "_answer",
        "_body",
        "_cue",
        "_fidelity",
        "_tokens",
        "_vector",
        "_written_at",
        "date",
        "imported",
        "key",
        "kind",
        "label",
        "passages",
        "queue",
        "store",
        "thread",
        "used_at",
        "uses",
        "was_removed",
    )

    def __init__(
        self,
        key: int,
        kind: Kind,
        tokens: int,
        label: int,
        vector: Floats,
        now: int,
        body: str | None = None,
        cue: str | None = None,
        answer: str | None = None,
    ) -> None:
        self.key = key
        self.kind = kind
        self._tokens = tokens
        self.label = label
        self._vector = vector
        self._body, self._cue, self._answer = body, cue, answer
        self._fidelity = 1.0
        self._written_at = self.used_at = now
        self.uses = 0
        self.thread: str | None = None
        self.date: datetime.date | None = None
        self.imported = False
        self.passages: Sequence[Floats] = ()
        self.store: Store | None = None  # the one that holds it
        self.queue: OrderedDict[Entry, int] | None = None  # that store's order of use
        self.was_removed = False  # from outside, and not by the policy

    @property
    def tokens(self) -> int:
        """Its size, which counts against the budget."""
        return self._tokens

    @property
    def fidelity(self) -> float:
        """How much of its use is left: 1 when written, and lower each time that it is shrunk."""
        return self._fidelity

    @property
    def vector(self) -> Floats:
        """The unit vector that it is found by: its embedding, unless the policy has set another."""
        return self._vector

    @property
    def text(self) -> str | None:
        """Any cue and then, on a new line, its body. None in a world that has no text."""
        return self._body if self._cue is None else note_text(self._cue, self._body or "")

    @property
    def body(self) -> str | None:
        """What it says, without its cue."""
        return self._body

    @property
    def cue(self) -> str | None:
        """The text that it is found by, or None if that is its body."""
        return self._cue

    @property
    def answer(self) -> str | None:
        """What makes it interchangeable with other notes, or None if it stands alone."""
        return self._answer

    @property
    def written_at(self) -> int:
        """The number of the task that wrote it."""
        return self._written_at

    @property
    def held(self) -> bool:
        """Whether it is in a store now."""
        return self.store is not None

    def set_history(self, written_at: int, used_at: int, uses: int) -> None:
        """For the harness: set `written_at`, `used_at` and `uses`."""
        self._written_at, self.used_at, self.uses = written_at, used_at, uses

    def set_size(self, tokens: int, fidelity: float) -> None:
        """For the harness: it has shrunk to these `tokens`, and this `fidelity`."""
        self._tokens, self._fidelity = tokens, fidelity

    def set_text(self, cue: str | None, body: str) -> None:
        """For the harness: cut its `cue` and `body`. With its body cut, it has no answer."""
        if body != self._body:
            self._answer = None
        self._cue, self._body = cue, body

    def set_vector(self, vector: Floats) -> None:
        """For the harness: it is found by this `vector`. A policy calls `memory.set_vector`."""
        self._vector = vector

    def __repr__(self) -> str:
        return f"<{self.kind} {self.key} of {self._tokens} tokens, from task {self._written_at}>"


def note_text(cue: str, body: str) -> str:
    return f"{cue}\n{body}"


def answer_or_key(entry: Entry) -> Hashable:
    """What tells a note apart from those that it is not interchangeable with."""
    return entry.key if entry.answer is None else entry.answer


def checksum(answer: Hashable) -> int:
    """Stands for an answer in counts that last after its note is gone, so no text is kept."""
    return crc32(str(answer).encode(errors="replace"))
