"""Find the entry of lowest priority, without a look at every entry."""

import heapq

from overwinter.memory.entry import Entry
from overwinter.memory.store import Store

Priority = tuple[float, ...]


class Priorities:
    """A priority queue of one store's entries. Ties go to the entry that was listed first."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._current: dict[int, tuple[Priority, int, int]] = {}  # priority, place and key, by key
        self._heap: list[tuple[Priority, int, int]] = []  # with outdated items among them
        self._listed = 0

    def add(self, entry: Entry, *priority: float) -> None:
        self._listed += 1
        self._push((priority, self._listed, entry.key))

    def change(self, entry: Entry, *priority: float) -> None:
        self._push((priority, self._current[entry.key][1], entry.key))

    def put(self, entry: Entry, *priority: float) -> None:
        """Change its key's priority, or add it if it is not listed."""
        (self.change if entry.key in self._current else self.add)(entry, *priority)

    def discard(self, entry: Entry) -> None:
        self._current.pop(entry.key, None)

    def lowest(self) -> Entry | None:
        """Return the lowest entry, without removing it."""
        heap = self._heap
        while heap and self._current.get(heap[0][2]) is not heap[0]:
            heapq.heappop(heap)
        return self._store.get(heap[0][2]) if heap else None

    def pop(self) -> Entry | None:
        while self._heap:
            item = heapq.heappop(self._heap)
            if self._current.get(item[2]) is item:
                return self._store.get(self._current.pop(item[2])[2])
        return None

    def _push(self, item: tuple[Priority, int, int]) -> None:
        self._current[item[2]] = item
        heapq.heappush(self._heap, item)
        if len(self._heap) > 4 * len(self._current):
            self._heap = sorted(self._current.values())
