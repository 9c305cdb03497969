"""The ages of a store's entries on a policy's own clock, in arrays, to score all at once."""

from collections.abc import Iterable

import numpy as np

from overwinter.arrays import Floats
from overwinter.memory.entry import Entry


class AgeLedger:
    """A row per entry. As in a store, an entry replaces one that has the same key."""

    def __init__(self) -> None:
        self._entries: list[Entry] = []
        self._rows: dict[int, int] = {}
        self._vectors: Floats = np.empty((0, 0))
        self._stamps: Floats = np.empty(0)
        self._lifetimes: Floats = np.empty(0)

    @property
    def vectors(self) -> Floats:
        return self._vectors[: len(self._entries)]

    def freshness(self, time: float) -> Floats:
        """exp(-age / lifetime)."""
        count = len(self._entries)
        return np.exp((self._stamps[:count] - time) / self._lifetimes[:count])

    def write(self, entry: Entry, time: float, lifetime: float) -> None:
        row = self._rows.setdefault(entry.key, len(self._entries))
        if row == len(self._stamps):
            size = 2 * row + 16
            self._vectors = np.resize(self._vectors, (size, len(entry.vector)))
            self._stamps = np.resize(self._stamps, size)
            self._lifetimes = np.resize(self._lifetimes, size)
        self._entries[row : row + 1] = [entry]
        self._vectors[row], self._stamps[row], self._lifetimes[row] = entry.vector, time, lifetime

    def renew(self, entries: Iterable[Entry], time: float) -> None:
        for entry in entries:
            self._stamps[self._rows[entry.key]] = time

    def remove(self, entry: Entry) -> None:
        self.pop(self._rows[entry.key])

    def pop(self, row: int) -> Entry:
        """Remove a row, and move the last row into its place."""
        entry, last = self._entries[row], len(self._entries) - 1
        moved = self._entries[row] = self._entries[last]
        self._rows[moved.key] = row
        for column in (self._vectors, self._stamps, self._lifetimes):
            column[row] = column[last]
        del self._entries[last], self._rows[entry.key]
        return entry
