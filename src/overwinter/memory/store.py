"""The memory that the harness gives to a policy: one budget, spread over any number of stores."""

import math
from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from overwinter.arrays import Floats, frozen, on_grid
from overwinter.memory.entry import Entry, Kind
from overwinter.memory.nearest import highest

# The text that an entry has once it is shrunk to so many tokens.
Shorten = Callable[[Entry, int], str]


class PolicyError(Exception):
    """A policy broke a rule of the memory interface."""


class Memory:
    """Counts the tokens in all of a policy's stores. They must fit the budget after each task."""

    def __init__(
        self,
        budget: float,
        top_k: int,
        days: Sequence[float],
        halving_fidelity: float,
        shorten: Shorten | None = None,
    ) -> None:
        self._budget = budget
        self._top_k = top_k
        self._days = days
        self._fidelity_exponent = -math.log2(halving_fidelity)
        self._tokens = 0
        self._now = 0
        self._shorten = shorten or _cut_in_proportion
        self._offers: list[Entry] = []
        self._held: dict[Entry, None] = {}  # by any store, in the order of keeping

    @property
    def budget(self) -> float:
        """The budget in tokens. It is infinite for a policy with `privilege = "no budget"`."""
        return self._budget

    @property
    def tokens(self) -> int:
        """What all the stores hold now."""
        return self._tokens

    @property
    def excess(self) -> float:
        """The tokens that must go before the task ends, or 0."""
        return self._tokens - self._budget if self._tokens > self._budget else 0

    @property
    def top_k(self) -> int:
        """The most entries that a context may have."""
        return self._top_k

    def day(self, time: int) -> float:
        """The day on which a task came.

        Args:
            time: The number of this task or an earlier one, such as an entry's `used_at`.
        """
        if not 0 <= time <= self._now:
            raise PolicyError(f"it asked for the day of task {time}, during task {self._now}")
        return self._days[time]

    def new_store(self) -> "Store":
        """An empty store, which shares the budget with the others."""
        return Store(self)

    def drop(self, entry: Entry) -> None:
        """Forget an entry for good.

        Args:
            entry: An entry that any of the policy's stores holds.
        """
        store = getattr(entry, "_holder", None)
        if store is not None and store._memory is self:
            store._remove(entry)
        elif not getattr(entry, "_removed", False):
            raise _not_held(entry)

    def set_vector(self, entry: Entry, vector: Floats) -> None:
        """Change the vector by which a search finds an entry.

        Args:
            entry: An entry that the policy holds.
            vector: As many numbers as the entry's. It is copied, and scaled to length 1.
        """
        store = self._holder_of(entry)
        vector = np.asarray(vector, dtype=float)
        length = math.sqrt(vector.dot(vector)) if vector.shape == entry._vector.shape else 0
        if not 0 < length < math.inf:
            raise PolicyError(
                f"it gave {entry} a vector that is not {len(entry._vector)} finite numbers, "
                "or is all zeros"
            )
        entry._vector = frozen(on_grid(vector / length))
        store._matrix[entry._queue[entry]] = entry._vector

    def shrink(self, entry: Entry, tokens: int) -> None:
        """Compress an entry for good. Its fidelity falls, at a rate that the world sets.

        Args:
            entry: An entry that the policy holds.
            tokens: Its new size: at least 1, and less than it has.
        """
        store = self._holder_of(entry)
        if not 1 <= tokens < entry._tokens or tokens != int(tokens):
            raise PolicyError(
                f"it shrank {entry} to {tokens} tokens: give a smaller whole number, at least 1"
            )
        if entry._text is not None:
            entry._text = self._shorten(entry, int(tokens))
        freed = entry._tokens - int(tokens)
        entry._fidelity *= (tokens / entry._tokens) ** self._fidelity_exponent
        entry._tokens -= freed
        store._tokens -= freed
        self._tokens -= freed

    def _holder_of(self, entry: Entry) -> "Store":
        store: Store | None = getattr(entry, "_holder", None)
        if store is None or store._memory is not self:
            raise _not_held(entry)
        return store


def _not_held(entry: object) -> PolicyError:
    return PolicyError(f"it used {entry!r}, which is not an entry that it holds")


def _cut_in_proportion(entry: Entry, tokens: int) -> str:
    text = entry.text or ""
    return text[: len(text) * tokens // entry.tokens]


class Store:
    """Entries that are searched together. Iterating gives them in the order of writing.

    A policy has one as `self.store`, and gets more from `self.memory.new_store()`.

    Args:
        memory: The memory whose budget its entries count against.
    """

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._tokens = 0
        self._by_key: dict[int, Entry] = {}
        # Per kind, from idlest to latest used, each with its row in the matrix.
        self._rows: dict[Kind, OrderedDict[Entry, int]] = {
            "skill": OrderedDict(),
            "episode": OrderedDict(),
        }
        self._by_row: list[Entry] = []
        self._is_skill = bytearray()  # by row
        self._matrix: Floats = np.empty((0, 0))

    @property
    def tokens(self) -> int:
        """What its entries take of the budget."""
        return self._tokens

    def __len__(self) -> int:
        return len(self._by_row)

    def __iter__(self) -> Iterator[Entry]:
        # A copy, so that a policy can drop entries as it goes.
        return iter(list(self._by_key.values()))

    def get(self, key: int) -> Entry | None:
        """The entry here that has a key, or None.

        Args:
            key: An entry's `key`.
        """
        return self._by_key.get(key)

    def search(self, query: Floats, count: int | None = None) -> list[Entry]:
        """The entries nearest to a vector, nearest first. It does not count as a use of them.

        Of two notes whose texts are equally near, the later written comes first.

        Args:
            query: A vector as long as the entries', such as `task.query`.
            count: The most entries to return. By default, `top_k`: a full context.
        """
        if not (size := len(self._by_row)):
            return []
        scores = self._matrix[:size].dot(query)
        return highest(self._by_row, scores, self._memory._top_k if count is None else count)

    def add(self, entry: Entry) -> None:
        """Keep an entry. It replaces one here that has the same key.

        Args:
            entry: One of this task's `outcome.offers`, not yet kept in any store.
        """
        memory = self._memory
        try:
            memory._offers.remove(entry)
        except ValueError:
            raise PolicyError(
                f"it added {entry!r}, which is not on offer: an offer can be kept once, at once"
            ) from None
        key, kind = entry._key, entry._kind
        if key in self._by_key:
            self._remove(self._by_key[key])
        row = len(self._by_row)
        if row == len(self._matrix):
            self._grow(len(entry._vector))
        self._matrix[row] = entry._vector
        self._by_row.append(entry)
        self._is_skill.append(1 if kind == "skill" else 0)
        self._by_key[key] = entry
        entry._queue = queue = self._rows[kind]
        queue[entry] = row
        memory._held[entry] = None
        entry._holder = self
        self._tokens += entry._tokens
        memory._tokens += entry._tokens

    def idlest(self, *, prefer: Kind | None = None) -> Entry:
        """The entry that was used longest ago. The store must not be empty.

        Args:
            prefer: "skill" or "episode", to choose among that kind if the store has any.
        """
        if prefer is not None:
            for entry in self._rows[prefer]:
                return entry
        for episode in self._rows["episode"]:  # the first of each: a loop is faster than `next`
            for skill in self._rows["skill"]:
                return skill if skill._used_at < episode._used_at else episode
            return episode
        for skill in self._rows["skill"]:
            return skill
        raise PolicyError("it asked for the idlest entry of an empty store")

    def _grow(self, dimensions: int) -> None:
        full, rows = self._matrix, len(self._matrix)
        self._matrix = np.empty((2 * rows + 32, dimensions))
        if rows:
            self._matrix[:rows] = full

    def _scores(self, query: Floats) -> Floats:
        """Each row's cosine to `query`. The store must not be empty."""
        scores: Floats = self._matrix[: len(self._by_row)].dot(query)
        return scores

    def _nearest_of_each_kind(self, query: Floats, count: int) -> list[Entry]:
        """The `count` nearest skills and the `count` nearest episodes, in no order."""
        scores, is_skill = self._scores(query), np.array(self._is_skill, dtype=bool)
        found: list[Entry] = []
        for is_of_kind in is_skill, ~is_skill:
            among = np.where(is_of_kind, scores, -math.inf)
            found += highest(self._by_row, among, min(count, int(np.count_nonzero(is_of_kind))))
        return found

    def _remove(self, entry: Entry) -> None:
        row = entry._queue.pop(entry)
        last, is_skill = self._by_row.pop(), self._is_skill.pop()
        if last is not entry:
            self._by_row[row], self._is_skill[row] = last, is_skill
            last._queue[last] = row
            self._matrix[row] = last._vector
        del self._by_key[entry._key], self._memory._held[entry]
        entry._holder = entry._queue = None
        self._tokens -= entry._tokens
        self._memory._tokens -= entry._tokens
