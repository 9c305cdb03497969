from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from overwinter.memory.entry import Entry, answer_or_key, checksum
from overwinter.memory.indexed import IndexedSet
from overwinter.memory.one_by_one import OneByOne

Item = TypeVar("Item")


@dataclass
class BalancedReservoir(OneByOne):
    """Evicts from the answer with the most notes, and keeps a uniform sample of each answer's.

    After the class-balancing reservoir of Chrysakis and Moens (ICML 2020). Like theirs, it keeps a
    count for every class that it has seen.
    """

    recent: bool = False  # on: keep each answer's latest notes, and evict the idlest answer
    distinct: bool = True  # show different answers

    requires = ("text",)

    def start(self) -> None:
        self._notes: dict[Hashable, list[Entry]] = {}  # by answer, oldest first
        # Answers, by their number of notes.
        self._sizes: list[IndexedSet[Hashable]] = [IndexedSet()]
        self._seen: Counter[int] = Counter()
        self._full: set[int] = set()  # the answers that have ever had the most notes

    def on_removed(self, entry: Entry) -> None:
        answer = answer_or_key(entry)
        self._notes[answer].remove(entry)
        self._recount(answer, change=-1)

    def _admit(self, entry: Entry) -> None:
        answer = answer_or_key(entry)
        name, notes = checksum(answer), self._notes.get(answer, [])
        self._seen[name] += 1
        lacks_room = self.memory.tokens + entry.tokens > self.memory.budget
        if lacks_room and len(notes) == len(self._sizes) - 1:
            self._full.add(name)
        if lacks_room and notes and name in self._full:
            if not self.recent and self.rng.random() * self._seen[name] >= len(notes):
                return
            self._evict(self._pick(notes))
        self.store.add(entry)
        self._notes.setdefault(answer, []).append(entry)
        self._recount(answer, change=1)

    def _victim(self) -> Entry:
        return self._pick(self._notes[self._pick(self._sizes[-1].items)])

    def _pick(self, items: Sequence[Item]) -> Item:
        return items[0 if self.recent else int(self.rng.random() * len(items))]

    def _recount(self, answer: Hashable, change: int) -> None:
        """List an answer under its new number of notes."""
        sizes, count = self._sizes, len(self._notes[answer])
        sizes[count - change].discard(answer)
        if count == len(sizes):
            sizes.append(IndexedSet())
        if count:
            sizes[count].add(answer)
        else:
            del self._notes[answer]
        while len(sizes) > 1 and not sizes[-1].items:
            sizes.pop()
