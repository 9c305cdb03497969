from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from overwinter.memory.answers import answer_of
from overwinter.memory.distinct import checksum, nearest_distinct
from overwinter.memory.entry import Entry
from overwinter.memory.policy import Outcome, Policy, Task

Item = TypeVar("Item")


@dataclass
class BalancedReservoir(Policy):
    """The answer with the most notes gives way, and each keeps a uniform sample of its own.

    After the class-balancing reservoir of Chrysakis and Moens (ICML 2020). Like theirs, it keeps a
    count for every class that it has seen.
    """

    recent: bool = False  # on: keep each answer's latest notes, and evict the idlest answer
    distinct: bool = True  # show different answers

    requires = ("text",)

    def start(self) -> None:
        self._notes: dict[Hashable, list[Entry]] = {}  # by answer, oldest first
        self._sizes: list[dict[Hashable, None]] = [{}]  # the answers with so many notes
        self._seen: Counter[int] = Counter()
        self._full: set[int] = set()  # the answers that have ever had the most notes

    def contexts(self, task: Task) -> Sequence[Sequence[Entry]]:
        if self.distinct:
            return [nearest_distinct(self.store, task.query, self.memory.top_k)]
        return super().contexts(task)

    def learn(self, task: Task, outcome: Outcome) -> None:
        for offer in outcome.offers:
            self.adopt(offer)
        self._make_room()

    def adopt(self, entry: Entry) -> None:
        if replaced := self.store.get(entry.key):
            self._evict(replaced)
        answer = answer_of(entry)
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
        self._set_notes(answer, [*self._notes.get(answer, []), entry])
        self._make_room()

    def on_removed(self, entry: Entry) -> None:
        answer = answer_of(entry)
        self._set_notes(answer, [note for note in self._notes[answer] if note is not entry])

    def _make_room(self) -> None:
        while self.memory.excess:
            largest = self._sizes[-1]
            answer = next(iter(largest)) if self.recent else self._pick(list(largest))
            self._evict(self._pick(self._notes[answer]))

    def _pick(self, items: Sequence[Item]) -> Item:
        return items[0 if self.recent else int(self.rng.random() * len(items))]

    def _evict(self, entry: Entry) -> None:
        self.memory.drop(entry)
        self.on_removed(entry)

    def _set_notes(self, answer: Hashable, notes: list[Entry]) -> None:
        sizes = self._sizes
        sizes[len(self._notes.pop(answer, []))].pop(answer, None)
        if notes:
            self._notes[answer] = notes
            sizes += [{}] * (len(notes) == len(sizes))
            sizes[len(notes)][answer] = None
        while len(sizes) > 1 and not sizes[-1]:
            sizes.pop()
