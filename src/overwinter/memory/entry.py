"""One remembered thing."""

from typing import Any, Literal

from overwinter.arrays import Floats

Kind = Literal["skill", "episode"]


class Entry:
    """A skill or an episode. Read-only to a policy: the harness does the bookkeeping.

    A world makes entries, and offers them to the policy.

    Args:
        key: Its identity. In a store, it replaces an entry that has the same one.
        kind: "skill" for a lesson, or "episode" for the record of a task.
        tokens: What it takes of the budget.
        label: The label of the task that wrote it.
        vector: What it is found by, of length 1.
        now: The number of the task that wrote it.
        text: What it says, or None in a world that has no text.
    """

    __slots__ = (
        "_fidelity",
        "_holder",
        "_key",
        "_kind",
        "_label",
        "_queue",
        "_removed",
        "_text",
        "_tokens",
        "_used_at",
        "_uses",
        "_vector",
        "_written_at",
    )

    def __init__(
        self,
        key: int,
        kind: Kind,
        tokens: int,
        label: int,
        vector: Floats,
        now: int,
        text: str | None = None,
    ) -> None:
        self._key = key
        self._kind = kind
        self._tokens = tokens
        self._label = label
        self._vector = vector
        self._text = text
        self._fidelity = 1.0
        self._written_at = self._used_at = now
        self._uses = 0
        self._holder: Any = None  # the Store that holds it
        self._queue: Any = None  # while it is held, that store's order of use for its kind
        self._removed = False  # whether it was removed from outside, and not by the policy

    @property
    def key(self) -> int:
        """An integer that identifies it.

        Where keys are stable, a relearned skill has the same one.
        """
        return self._key

    @property
    def kind(self) -> Kind:
        """Either "skill", a lesson, or "episode", the record of a task."""
        return self._kind

    @property
    def tokens(self) -> int:
        """Its size, which counts against the budget."""
        return self._tokens

    @property
    def fidelity(self) -> float:
        """How much of its use is left: 1 when written, and lower each time that it is shrunk."""
        return self._fidelity

    @property
    def label(self) -> int:
        """The label of the task that wrote it."""
        return self._label

    @property
    def vector(self) -> Floats:
        """The unit vector that it is found by: its embedding, unless the policy has set another."""
        return self._vector

    @property
    def text(self) -> str | None:
        """What it says, or None in a world that has no text."""
        return self._text

    @property
    def written_at(self) -> int:
        """The number of the task that wrote it."""
        return self._written_at

    @property
    def used_at(self) -> int:
        """The last task that had it in context, or else the task that wrote it."""
        return self._used_at

    @property
    def uses(self) -> int:
        """How many tasks have had it in context."""
        return self._uses

    @property
    def held(self) -> bool:
        """Whether it is in a store now."""
        return self._holder is not None

    def __repr__(self) -> str:
        return f"<{self._kind} {self._key} of {self._tokens} tokens, from task {self._written_at}>"
