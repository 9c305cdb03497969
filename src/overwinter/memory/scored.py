"""The smallest way to write a policy."""

from abc import abstractmethod

from overwinter.memory.entry import Entry
from overwinter.memory.policy import Outcome, Policy, Task
from overwinter.memory.store import PolicyError


class ScoredPolicy(Policy):
    """Keeps every offer, then evicts the lowest scores until the rest fit. Ties go oldest first."""

    @abstractmethod
    def score(self, entry: Entry, now: int) -> float:
        """How much an entry is worth keeping. Every entry is scored whenever memory is full.

        Args:
            entry: An entry that is held, or that this task has just offered.
            now: The number of this task.
        """

    def learn(self, task: Task, outcome: Outcome) -> None:
        """Keep all of `outcome.offers`, and evict by `score` as of `task.now`."""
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
    """A NaN compares false with everything, so `min` would quietly evict the wrong entry."""
    try:
        total = sum(scores)
    except TypeError:
        odd = next(score for score in scores if not isinstance(score, int | float))
        raise PolicyError(f"`score` must return a number, and returned {odd!r}") from None
    if total != total and any(score != score for score in scores):
        raise PolicyError("`score` returned NaN")
