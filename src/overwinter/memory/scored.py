"""The smallest way to write a policy."""

from abc import abstractmethod

from overwinter.memory.entry import Entry
from overwinter.memory.ledger import PolicyError
from overwinter.memory.policy import Outcome, Policy, Task


class ScoredPolicy(Policy):
    """A policy that keeps every new entry, then evicts the lowest scores until the rest fit.

    Only `score` is required. The new entries are scored too, and a tie evicts the older entry.

    Example:
        >>> from overwinter import AgentMemory
        >>> class Smallest(ScoredPolicy):
        ...     def score(self, entry, now):
        ...         return -entry.tokens
        >>> memory = AgentMemory(None, budget=4, policy=Smallest, embedder="lexical")
        >>> keys = [memory.remember(text) for text in ("red", "a long note", "blue")]
        >>> [note.text for note in memory.notes()]
        ['red', 'blue']
    """

    @abstractmethod
    def score(self, entry: Entry, now: int) -> float:
        """How much an entry is worth keeping. Every entry is scored whenever memory is full.

        Args:
            entry: An entry that is held, or that this task has just offered.
            now: The number of this task.
        """

    def learn(self, task: Task, outcome: Outcome) -> None:
        """Keep the offers of `outcome`, then evict by the scores at the time of `task`."""
        self.keep_offers(outcome)
        if not self.memory.excess:
            return
        entries = list(self.store)
        score, now = self.score, task.now
        scores = [score(entry, now) for entry in entries]
        _check_comparable(scores)
        while self.memory.excess:
            lowest = scores.index(min(scores))
            del scores[lowest]
            self.memory.drop(entries.pop(lowest))


def _check_comparable(scores: list[float]) -> None:
    """Refuse scores that are not numbers. With a NaN, `min` would silently pick the wrong entry."""
    try:
        total = sum(scores)
    except TypeError:
        odd = next(score for score in scores if not isinstance(score, int | float))
        raise PolicyError(f"`score` must return a number, and returned {odd!r}") from None
    if total != total and any(score != score for score in scores):
        raise PolicyError("`score` returned NaN")
