"""Entries that are searched together, with their vectors in one matrix."""

import math
from collections import OrderedDict
from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from overwinter.arrays import Floats
from overwinter.memory.entry import Entry, Kind, answer_or_key
from overwinter.memory.ledger import Ledger, PolicyError

_FULL_SORT_ROWS = 128  # beyond this, picking the best rows before sorting them is faster
_WIDENING = 8  # how much further each round of a search for different answers looks

# A store's entries by row, then their rows in the order of use and in the order of writing.
Layout = tuple[list[Entry], list[int], list[int]]


class Store:
    """Entries that are searched together. Iterating gives them in the order of writing.

    A policy has one as `self.store`, and gets more from `self.memory.new_store()`.

    Args:
        ledger: The accounts of the memory whose budget its entries count against.
    """

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._tokens = 0
        self._by_key: dict[int, Entry] = {}
        # Per kind, from idlest to latest used, each with its row in the matrix.
        self._rows: dict[Kind, OrderedDict[Entry, int]] = {
            "skill": OrderedDict(),
            "episode": OrderedDict(),
        }
        self._by_row: list[Entry] = []
        self._matrix: Floats | None = None  # until it is searched, which a `Search` may never do

    @property
    def tokens(self) -> int:
        """What its entries take of the budget."""
        return self._tokens

    def __len__(self) -> int:
        return len(self._by_row)

    def __iter__(self) -> Iterator[Entry]:
        # A copy, so that a policy can drop entries as it goes.
        return iter(list(self._by_key.values()))

    def __contains__(self, entry: object) -> bool:
        return isinstance(entry, Entry) and entry.store is self

    def get(self, key: int) -> Entry | None:
        """The entry here that has this `key`, or None."""
        return self._by_key.get(key)

    def search(
        self, query: Floats, count: int | None = None, kind: Kind | None = None
    ) -> list[Entry]:
        """The entries nearest to a vector, nearest first. It does not count as a use of them.

        Of two notes whose texts are equally near, the later written comes first.

        Args:
            query: A vector as long as the entries', such as `task.query`.
            count: The most entries to return. By default, `top_k`: a full context.
            kind: "skill" or "episode", to search only those.
        """
        if not self._by_row:
            return []
        count = self._ledger.top_k if count is None else count
        if self._matrix is None:
            self._matrix = self._vectors()
        scores = self._matrix[: len(self._by_row)].dot(query)
        if kind is not None:
            rows = np.fromiter(self._rows[kind].values(), int)
            scores, all_scores = np.full(len(scores), -math.inf), scores
            scores[rows], count = all_scores[rows], min(count, len(rows))
        return _highest(self._by_row, scores, count)

    def search_distinct(self, query: Floats, count: int | None = None) -> list[Entry]:
        """As `search`, but the nearest note to the `query` for each of `count` answers."""
        reach = count = self._ledger.top_k if count is None else count
        if self._matrix is None:
            self._matrix = self._vectors()
        scores = self._matrix[: len(self)].dot(query) if self else np.empty(0)
        nearest: dict[Hashable, Entry] = {}
        while self and count > 0:
            reach *= _WIDENING
            for entry in _highest(self._by_row, scores, reach):
                nearest.setdefault(answer_or_key(entry), entry)
                if len(nearest) == count:
                    break
            if len(nearest) == count or reach >= len(self):
                break
            nearest.clear()
        return list(nearest.values())

    def add(self, entry: Entry) -> None:
        """Keep an entry. It replaces one here that has the same key.

        Args:
            entry: One of this task's `outcome.offers`, not yet kept in any store.
        """
        ledger = self._ledger
        try:
            ledger.offers.remove(entry)
        except ValueError:
            raise PolicyError(
                f"it added {entry!r}, which is not on offer: an offer can be kept once, at once"
            ) from None
        key, tokens, queue = entry.key, entry.tokens, self._rows[entry.kind]
        if key in self._by_key:
            self.remove(self._by_key[key])
        row = len(self._by_row)
        if (matrix := self._matrix) is not None:
            if row == len(matrix):
                matrix = self._matrix = np.resize(matrix, (2 * row + 32, len(entry.vector)))
            matrix[row] = entry.vector
        self._by_row.append(entry)
        self._by_key[key], queue[entry], ledger.held[entry] = entry, row, None
        self._tokens += tokens
        ledger.tokens += tokens
        entry.store, entry.queue = self, queue
        for listener in ledger.listeners:
            listener.add(entry)

    def idlest(self, *, prefer: Kind | None = None) -> Entry:
        """The entry that was used longest ago. The store must not be empty.

        Args:
            prefer: "skill" or "episode", to choose among that kind if the store has any.
        """
        if prefer is not None and self._rows[prefer]:
            return next(iter(self._rows[prefer]))
        skill = next(iter(self._rows["skill"]), None)
        episode = next(iter(self._rows["episode"]), None)
        if skill and (episode is None or skill.used_at < episode.used_at):
            return skill
        if episode is None:
            raise PolicyError("it asked for the idlest entry of an empty store")
        return episode

    def remove(self, entry: Entry) -> None:
        """For the harness: take an `entry` out. A policy calls `memory.drop`."""
        ledger = self._ledger
        for listener in ledger.listeners:
            listener.remove(entry)
        row, last = self._rows[entry.kind].pop(entry), self._by_row.pop()
        if last is not entry:
            self._by_row[row], self._rows[last.kind][last] = last, row
            if self._matrix is not None:
                self._matrix[row] = last.vector
        del self._by_key[entry.key], ledger.held[entry]
        entry.store = entry.queue = None
        self._tokens -= (tokens := entry.tokens)
        ledger.tokens -= tokens

    def resize(self, entry: Entry, tokens: int, fidelity: float) -> None:
        """For the harness: give an `entry` these `tokens` and this `fidelity`."""
        change = tokens - entry.tokens
        self._tokens += change
        self._ledger.tokens += change
        entry.set_size(tokens, fidelity)

    def reword(self, entry: Entry, cue: str | None, body: str) -> None:
        """For the harness: give an `entry` this `cue` and `body`."""
        listeners = () if body == entry.body else self._ledger.listeners
        for listener in listeners:
            listener.remove(entry)
        entry.set_text(cue, body)
        for listener in listeners:
            listener.add(entry)

    def move(self, entry: Entry, vector: Floats) -> None:
        """For the harness: give an `entry` this `vector`."""
        for listener in self._ledger.listeners:
            listener.remove(entry)
        entry.set_vector(vector)
        if self._matrix is not None:
            self._matrix[self._rows[entry.kind][entry]] = vector
        for listener in self._ledger.listeners:
            listener.add(entry)

    def sort_by_age(self) -> None:
        """For the harness: iterate in the order of writing, after entries came in another."""
        self._by_key = {e.key: e for e in sorted(self, key=lambda entry: entry.written_at)}

    def layout(self) -> Layout:
        """For the harness: its entries and their orders, by which searches break ties."""
        by_use = [row for rows in self._rows.values() for row in rows.values()]
        by_age = [self._rows[entry.kind][entry] for entry in self._by_key.values()]
        return list(self._by_row), by_use, by_age

    def set_layout(self, layout: Layout) -> None:
        """For the harness: fill an empty store from a `layout`. The ledger is left as it is."""
        self._by_row, by_use, by_age = layout
        for row in by_use:
            entry = self._by_row[row]
            entry.store, entry.queue = self, self._rows[entry.kind]
            entry.queue[entry] = row
        self._by_key = {self._by_row[row].key: self._by_row[row] for row in by_age}
        self._tokens = sum(entry.tokens for entry in self._by_row)
        self._matrix = None

    def _vectors(self) -> Floats:
        return np.array([entry.vector for entry in self._by_row], float)


def _highest(entries: Sequence[Entry], scores: Floats, count: int) -> list[Entry]:
    """The `count` entries with the highest scores, highest first. `entries` must not be empty.

    Texts repeat, so their scores tie, and NumPy's order of ties depends on the processor. So among
    tied entries with text, the latest written comes first. Worlds without text draw their vectors
    at random, and are spared the cost of looking for ties.
    """
    if count < 1:
        return []
    has_text = entries[0].body is not None
    wanted = count + 1 if has_text else count  # the runner-up shows a tie for the last place
    if len(entries) > _FULL_SORT_ROWS and wanted < len(entries):
        best = scores.argpartition(-wanted)[-wanted:]
        rows = best[scores[best].argsort()[::-1]].tolist()
    else:
        rows = scores.argsort()[: -wanted - 1 : -1].tolist()
    if has_text and len(set(map(scores.item, rows))) < len(rows):
        tied = np.flatnonzero(scores >= scores[rows[-1]])
        written_at = np.array([entries[row].written_at for row in tied.tolist()])
        rows = tied[np.lexsort((written_at, scores[tied]))[::-1]].tolist()
    return [entries[row] for row in rows[:count]]
