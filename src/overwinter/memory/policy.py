"""The interface that every memory policy implements."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import Any, ClassVar, Literal, Protocol

import numpy as np

from overwinter.memory.entry import Entry
from overwinter.memory.store import Memory, PolicyError, Store
from overwinter.memory.task import Outcome as Outcome
from overwinter.memory.task import Task as Task

# What a policy can require of an agent, each with its name in a sentence.
REQUIREMENTS = {
    "labels": "labels",
    "kinds": "kinds",
    "stable_keys": "stable keys",
    "outcomes": "outcomes",
    "helped": "feedback on notes",
    "text": "text",
}
_LENT = ("memory", "store", "rng", "_truth")


class Truth(Protocol):
    """What the world knows, and an agent could not."""

    def family(self, time: int) -> int:
        """The true family of a task, whatever its label."""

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
    # Which of REQUIREMENTS it is built on. Without one it still runs, and the results say so.
    requires: ClassVar[Collection[str]] = ()

    memory: Memory
    store: Store  # enough for most policies; `memory.new_store()` gives more
    rng: np.random.Generator  # the policy's own, so that its draws never change the tasks
    _truth: Truth | None = None

    @property
    def truth(self) -> Truth:
        """What the world knows. Only a policy with `privilege = "truth"` may read it."""
        if self._truth is None:
            raise PolicyError("it read the truth without declaring `privilege = 'truth'`")
        return self._truth

    def start(self) -> None:  # noqa: B027 (optional)
        """Set up state, before the first task."""

    def contexts(self, task: Task) -> Sequence[Sequence[Entry]]:
        """Choose what to show: by default, the entries of `store` that are nearest to the query.

        Args:
            task: The task that is about to be tried.

        Returns:
            One or more lists of at most `top_k` held entries. Each is tried, and counts as a
            call. The best is used, and the first on a tie.
        """
        return [self.store.search(task.query)]

    def most_contexts(self, labels: int) -> int:
        """The most lists that `contexts` ever returns. It bounds the calls to a real model.

        Args:
            labels: How many labels the stream has.
        """
        return 1

    @abstractmethod
    def learn(self, task: Task, outcome: Outcome) -> None:
        """After a task: keep any of `outcome.offers`, and end within the budget.

        Args:
            task: The task that `contexts` was last given.
            outcome: How it went, and the new entries that it offers.
        """

    def adopt(self, entry: Entry) -> None:
        """Take in an entry that it did not see written, and end within the budget.

        By default, it is treated as the offer of a task whose outcome is unknown.

        Args:
            entry: An entry from before a restart, or from outside. The idlest come first.
        """
        task = Task(entry.used_at, entry.label, entry.vector, entry.text)
        if type(self).contexts is not Policy.contexts:  # the plain search would only cost time
            self.contexts(task)
        self.learn(task, Outcome(None, [], 0, [entry]))

    def on_removed(self, entry: Entry) -> None:  # noqa: B027 (optional)
        """An entry was removed from outside. If it was replaced, `adopt` gets the new one next.

        A policy that has `start` and lacks this is started again, on the entries that remain.

        Args:
            entry: The entry, which no store holds any more.
        """

    def get_state(self) -> dict[str, Any]:
        """What to save for a restart: by default, every attribute of its own."""
        return {name: value for name, value in vars(self).items() if name not in _LENT}

    def set_state(self, state: dict[str, Any]) -> None:
        """Restore the policy after a restart. It is called after `start`.

        Args:
            state: What `get_state` gave.
        """
        vars(self).update(state)

    def keep_offers(self, outcome: Outcome, store: Store | None = None) -> None:
        """Keep all that a task offered. It may leave memory over the budget.

        Args:
            outcome: The task's outcome.
            store: Where to add the entries. By default, the policy's own `store`.
        """
        store = self.store if store is None else store
        for entry in outcome.offers:
            store.add(entry)
