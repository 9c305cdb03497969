"""What a policy may know of its budget, and do to the entries that it holds."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from overwinter.arrays import Floats, frozen, on_grid
from overwinter.memory.entry import Entry
from overwinter.memory.ledger import Ledger, PolicyError
from overwinter.memory.store import Store

# The cue and the body that an entry has once it is shrunk to so many tokens.
Shorten = Callable[[Entry, int], tuple[str | None, str]]


class Memory:
    """One budget, over any number of stores. They must fit it after each task.

    Attributes:
        has_search: Whether a `Search` chooses what is shown, in place of the policy.
        trusts_kinds: Whether every skill is known to be one. If not, the agent may be calling its
            episodes skills.
    """

    def __init__(
        self,
        ledger: Ledger,
        days: Sequence[float],
        halving_fidelity: float,
        shorten: Shorten | None,
        *,
        has_search: bool,
        trusts_kinds: bool,
    ) -> None:
        self.has_search, self.trusts_kinds = has_search, trusts_kinds
        self._ledger = ledger
        self._days = days
        self._fidelity_exponent = -math.log2(halving_fidelity)
        self._shorten = shorten or _cut_in_proportion

    @property
    def budget(self) -> float:
        """The budget in tokens. It is infinite for a policy with `privilege = "no budget"`."""
        return self._ledger.budget

    @property
    def tokens(self) -> int:
        """What all the stores hold now."""
        return self._ledger.tokens

    @property
    def excess(self) -> float:
        """The tokens that must go before the task ends, or 0."""
        over = self._ledger.tokens - self._ledger.budget
        return over if over > 0 else 0

    @property
    def top_k(self) -> int:
        """The most entries that a context may have."""
        return self._ledger.top_k

    def entries(self) -> list[Entry]:
        """What all the stores hold, in the order of keeping."""
        return list(self._ledger.held)

    def day(self, time: int) -> float:
        """The day on which a task came.

        Args:
            time: The number of this task or an earlier one, such as an entry's `used_at`.
        """
        if not 0 <= time <= self._ledger.now:
            raise PolicyError(
                f"it asked for the day of task {time}, during task {self._ledger.now}"
            )
        return self._days[time]

    def new_store(self) -> Store:
        """An empty store, which shares the budget with the others."""
        return Store(self._ledger)

    def drop(self, entry: Entry) -> None:
        """Forget an entry for good.

        Args:
            entry: An entry that any of the policy's stores holds.
        """
        if entry in self._ledger.held and entry.store is not None:
            entry.store.remove(entry)
        elif not getattr(entry, "was_removed", False):
            raise _not_held(entry)

    def set_vector(self, entry: Entry, vector: Floats) -> None:
        """Change the vector by which a search finds an entry.

        Args:
            entry: An entry that the policy holds.
            vector: As many numbers as the entry's. It is copied, and scaled to length 1.
        """
        store = self._store_of(entry)
        vector = np.asarray(vector, dtype=float)
        length = math.sqrt(vector.dot(vector)) if vector.shape == entry.vector.shape else 0
        if not 0 < length < math.inf:
            raise PolicyError(
                f"it gave {entry} a vector that is not {len(entry.vector)} finite numbers, "
                "or is all zeros"
            )
        store.move(entry, frozen(on_grid(vector / length)))

    def shrink(self, entry: Entry, tokens: int) -> None:
        """Compress an entry for good. Its fidelity falls, at a rate that the world sets.

        Args:
            entry: An entry that the policy holds.
            tokens: Its new size: at least 1, and less than it has.
        """
        store = self._store_of(entry)
        if not 1 <= tokens < entry.tokens or tokens != int(tokens):
            raise PolicyError(
                f"it shrank {entry} to {tokens} tokens: give a smaller whole number, at least 1"
            )
        if entry.body is not None:
            store.reword(entry, *self._shorten(entry, int(tokens)))
        fidelity = entry.fidelity * (tokens / entry.tokens) ** self._fidelity_exponent
        store.resize(entry, int(tokens), fidelity)

    def _store_of(self, entry: Entry) -> Store:
        if entry not in self._ledger.held or entry.store is None:
            raise _not_held(entry)
        return entry.store


def _not_held(entry: object) -> PolicyError:
    return PolicyError(f"it used {entry!r}, which is not an entry that it holds")


def _cut_in_proportion(entry: Entry, tokens: int) -> tuple[None, str]:
    text = entry.text or ""
    return None, text[: len(text) * tokens // entry.tokens]
