from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from overwinter.bounds import Probability
from overwinter.memory.entry import Entry, answer_or_key
from overwinter.memory.one_by_one import OneByOne
from overwinter.memory.priorities import Priorities

_NEIGHBOURS = 16  # bounds the cost: a note is compared with its nearest, or its answer's latest


@dataclass
class DropRedundant(OneByOne):
    """Evicts the note that is most similar to a newer one, as case bases delete covered cases.

    When no note has a newer one within `threshold`, it is LRU.
    """

    same_answer: bool = True  # read the answers: only a note with the same one can cover another
    threshold: Probability = 0.0  # a cosine
    distinct: bool = True  # read the answers, and show different ones

    def start(self) -> None:
        self._order = Priorities(self.store)  # of the covered notes, by minus the cosine
        self._cover: dict[int, tuple[float, int]] = {}  # that cosine and the newer note, by key
        self._by_answer: dict[Hashable, list[Entry]] = {}

    def on_removed(self, entry: Entry) -> None:
        self._order.discard(entry)
        self._cover.pop(entry.key, None)
        alike = self._by_answer[answer_or_key(entry)]
        alike.remove(entry)
        if not alike:
            del self._by_answer[answer_or_key(entry)]

    def _admit(self, entry: Entry) -> None:
        for older in self._neighbours(entry):
            self._compare(older, entry)
        self.store.add(entry)
        self._by_answer.setdefault(answer_or_key(entry), []).append(entry)

    def _victim(self) -> Entry:
        return self._most_redundant() or self.store.idlest()

    def _most_redundant(self) -> Entry | None:
        while note := self._order.pop():
            _, newer = self._cover.pop(note.key)
            if self.store.get(newer):
                return note
            for other in self._neighbours(note):  # the note that covered it has gone
                if other.written_at > note.written_at:
                    self._compare(note, other)
        return None

    def _neighbours(self, note: Entry) -> Sequence[Entry]:
        if self.same_answer:
            return self._by_answer.get(answer_or_key(note), [])[-_NEIGHBOURS:]
        return self.store.search(note.vector, _NEIGHBOURS)

    def _compare(self, older: Entry, newer: Entry) -> None:
        cosine = max(float(older.vector.dot(newer.vector)), 0)
        if cosine >= self._cover.get(older.key, (self.threshold, 0))[0]:
            self._cover[older.key] = cosine, newer.key
            self._order.add(older, -cosine)
