"""The interface that every search implements."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

from overwinter.memory.entry import Entry
from overwinter.memory.store import Store
from overwinter.memory.task import Outcome, Task

Match = tuple[Entry, float]  # a note, and its score


class Search(ABC):
    """Chooses which of the held notes a task gets. What is held is the policy's choice.

    Only `find` is required. The arguments of `__init__` are the parameters that a study can set.

    Attributes:
        state_version: Raise it on the class when saved state no longer means what it did.

    Example:
        >>> from overwinter import AgentMemory
        >>> class SharedWords(Search):
        ...     def find(self, task, store, count):
        ...         words = set(task.text.split())
        ...         scored = [(note, len(words & set(note.text.split()))) for note in store]
        ...         return sorted(scored, key=lambda match: -match[1])[:count]
        >>> memory = AgentMemory(None, 100, search=SharedWords, top_k=1, embedder="lexical")
        >>> keys = [memory.remember(text) for text in ("the roof leaks", "the lift is slow")]
        >>> memory.recall("which lift is it").notes[0].text
        'the lift is slow'
    """

    state_version: ClassVar[int] = 1

    def start(self) -> None:  # noqa: B027 (optional)
        """Set up state, before the first note."""

    @abstractmethod
    def find(self, task: Task, store: Store, count: int) -> Sequence[Match]:
        """Return pairs of a note and its score, best first.

        Args:
            task: The task that is about to be tried.
            store: The notes to choose among. A policy may have several stores, and scores must be
                comparable between them.
            count: The most notes to return.
        """

    def add(self, note: Entry) -> None:  # noqa: B027 (optional)
        """A `note` has entered a store. One whose body or vector changes goes, and comes again."""

    def remove(self, note: Entry) -> None:  # noqa: B027 (optional)
        """A `note` is about to leave its store."""

    def learn(self, task: Task, outcome: Outcome) -> None:  # noqa: B027 (optional)
        """Learn from the `outcome` of the `task` last given to `find`, before the policy does."""

    def get_state(self) -> dict[str, Any]:
        """Return what to save for a restart, as a policy does. By default, all its attributes."""
        return dict(vars(self))

    def set_state(self, state: dict[str, Any]) -> None:
        """Restore the `state` that `get_state` gave. It follows `start`, and no `add` follows."""
        vars(self).update(state)
