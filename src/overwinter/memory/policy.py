"""The interface that every memory policy implements."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Literal, NamedTuple, Protocol

import numpy as np

from overwinter.arrays import Floats
from overwinter.memory.entry import Entry
from overwinter.memory.store import Memory, PolicyError, Store


class Task(NamedTuple):
    """All that a policy sees of a task before it is tried."""

    now: int  # counts tasks, from 0
    label: int  # the family, as far as the agent knows it
    query: Floats  # of length 1


class Outcome(NamedTuple):
    """How a task went, and what it leaves to remember."""

    quality: float  # from 0 to 1
    context: Sequence[Entry]  # the context that was used
    choice: int  # its place among the candidates
    offers: Sequence[Entry]  # any fresh skills, then the task's episode


class Truth(Protocol):
    """What the world knows, and an agent could not."""

    def family(self, time: int) -> int: ...

    def needs(self, time: int) -> Sequence[int]:
        """The keys of the entries that a task needs."""

    def next_need(self, key: int, after: int) -> float:
        """The first later task that needs the entry, or infinity."""


class Policy(ABC):
    """Chooses what to show, keep, shrink and drop.

    The arguments of `__init__` are the parameters that a study can set. The attributes below
    exist from `start` on.
    """

    # An advantage that no real agent has. It is marked in every table and figure.
    privilege: ClassVar[Literal["truth", "no budget"] | None] = None

    memory: Memory
    store: Store  # enough for most policies; `memory.new_store()` gives more
    rng: np.random.Generator  # the policy's own, so that its draws never change the tasks
    _truth: Truth | None = None

    @property
    def truth(self) -> Truth:
        if self._truth is None:
            raise PolicyError("it read the truth without declaring `privilege = 'truth'`")
        return self._truth

    def start(self) -> None:  # noqa: B027 (optional)
        """Set up state, before the first task."""

    def contexts(self, task: Task) -> Sequence[Sequence[Entry]]:
        """Candidate contexts, each counted as a call. The best is used, and the first on a tie."""
        return [self.store.search(task.query)]

    def most_contexts(self, labels: int) -> int:
        """The most that `contexts` ever gives, on a stream of so many labels. It bounds the calls
        to a real model."""
        return 1

    @abstractmethod
    def learn(self, task: Task, outcome: Outcome) -> None:
        """Keep any of `outcome.offers`, and end within the budget."""

    def keep_offers(self, outcome: Outcome, store: Store | None = None) -> None:
        """Add all that the task offered to `store`, by default the policy's own."""
        store = self.store if store is None else store
        for entry in outcome.offers:
            store.add(entry)
