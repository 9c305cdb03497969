"""The interface that every memory policy implements."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import Any, ClassVar, Literal, Protocol

import numpy as np

from overwinter.memory.entry import Entry
from overwinter.memory.ledger import PolicyError
from overwinter.memory.memory import Memory
from overwinter.memory.search import Search
from overwinter.memory.store import Store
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
    """What the world knows, and a real agent could not."""

    def family(self, time: int) -> int:
        """The true family of a task, whatever its label."""

    def needs(self, time: int) -> Sequence[int]:
        """The keys of the entries that the task at `time` needs."""

    def next_need(self, key: int, after: int) -> float:
        """The first task later than `after` that needs the entry `key`, or infinity."""


class Policy(ABC):
    """A memory policy, which chooses what to show, keep, shrink and drop.

    Only `learn` is required. The arguments of `__init__` are the parameters that a study can set.
    `memory`, `store` and `rng` exist from `start` on.

    Attributes:
        memory: The budget, and the means to free it: `budget`, `tokens`, `excess`, `top_k`,
            `drop(entry)`, `shrink(entry, tokens)`, `set_vector(entry, vector)`, `day(time)` and
            `new_store()`.
        store: A `Store`, which is enough for most policies.
        rng: The policy's own NumPy generator, so that its draws never change the tasks.
        privilege: "truth" or "no budget", set on the class for a reference policy that has an
            advantage no real agent has. It is marked in every table and figure.
        requires: What the policy relies on, from "labels", "kinds", "stable_keys", "outcomes",
            "helped" and "text". It still runs without one, and the results say so.
        state_version: Raise it on the class when saved state no longer means what it did.

    Example:
        >>> from overwinter import AgentMemory
        >>> class KeepFirst(Policy):
        ...     def learn(self, task, outcome):
        ...         for entry in outcome.offers:
        ...             if self.memory.tokens + entry.tokens <= self.memory.budget:
        ...                 self.store.add(entry)
        >>> memory = AgentMemory(None, budget=2, policy=KeepFirst, embedder="lexical")
        >>> keys = [memory.remember(text) for text in ("red", "green", "blue")]
        >>> [note.text for note in memory.notes()]
        ['red', 'green']
    """

    privilege: ClassVar[Literal["truth", "no budget"] | None] = None
    requires: ClassVar[Collection[str]] = ()
    state_version: ClassVar[int] = 1

    memory: Memory
    store: Store
    rng: np.random.Generator
    _truth: Truth | None = None

    @property
    def truth(self) -> Truth:
        """What the world knows. Only a class with `privilege = "truth"` may read it.

        It has `family(time)`, `needs(time)` and `next_need(key, after)`.
        """
        if self._truth is None:
            raise PolicyError("it read the truth without declaring `privilege = 'truth'`")
        return self._truth

    @truth.setter
    def truth(self, truth: Truth) -> None:
        self._truth = truth

    def start(self) -> None:  # noqa: B027 (optional)
        """Set up state, before the first task."""

    def contexts(self, task: Task) -> Sequence[Sequence[Entry]]:
        """Choose what to show: by default, what `search_in` finds in each of `stores_for`.

        It is not called where a `Search` is given.

        Args:
            task: The task that is about to be tried.

        Returns:
            One or more lists of at most `top_k` held entries. Each is tried, and counts as a
            call. The best is used, and the first on a tie.
        """
        return [self.search_in(store, task) for store in self.stores_for(task)]

    def stores_for(self, task: Task) -> Sequence[Store]:
        """The stores to search for a `task`, each of which gives one context."""
        return (self.store,)

    def search_in(self, store: Store, task: Task) -> Sequence[Entry]:
        """The policy's own search of a `store` for a `task`, unless a `Search` is given."""
        return store.search(task.query)

    def own_search(self) -> Search | None:
        """A new `Search` to use on text where none is given, in place of `search_in`."""
        return None

    def merges_answers(self) -> bool:
        """Whether it merges notes with the same answer itself, so that the harness need not."""
        return False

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
        if type(self).contexts is Policy.contexts or self.memory.has_search:
            self.stores_for(task)  # a search would only cost time
        else:
            self.contexts(task)
        self.learn(task, Outcome.unknown(offers=[entry]))

    def on_removed(self, entry: Entry) -> None:  # noqa: B027 (optional)
        """An entry was removed from outside. If it was replaced, `adopt` gets the new one next.

        A policy that has `start` and lacks this is started again, on the entries that remain.

        Args:
            entry: The entry, which no store holds any more.
        """

    def get_state(self) -> dict[str, Any]:
        """Return what to save for a restart. By default, that is all of the policy's attributes.

        It is saved as JSON, and may hold numbers, text, containers, arrays, entries, stores and
        plain classes of the policy's own. It is restored only for the same class, parameters and
        `state_version`.
        """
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


def check_takes_search(policy: type[Policy]) -> None:
    """A policy that builds its own contexts must say which stores a search may use."""
    for cls in policy.__mro__:
        if "stores_for" in vars(cls):
            return
        if "contexts" in vars(cls):
            raise PolicyError(
                f"{cls.__name__} builds its own `contexts`, so it cannot be given a search. Define "
                "`stores_for` too, or set `search` to none"
            )
