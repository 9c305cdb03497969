from collections import Counter, OrderedDict
from collections.abc import Hashable
from dataclasses import dataclass

from overwinter.bounds import Count, Probability, Share
from overwinter.memory.entry import Entry, answer_or_key, checksum
from overwinter.memory.policy import Outcome, Policy, Task

_MOST_COUNT = 15  # the paper's counters have four bits


@dataclass
class WTinylfu(Policy):
    """A small LRU window, whose victim enters the main cache only if it is asked for more often.

    After Einziger, Friedman and Manes, "TinyLFU" (2017). Counts are exact, where the paper has a
    sketch.
    """

    window: Share = 0.01  # of the budget
    protected: Probability = 0.8  # of the main cache, for entries that were hit there
    sample: Count = 10  # counts are halved after so many requests for each entry held
    by_answer: bool = True  # the cached object is an answer, in its latest note; or else a key

    def start(self) -> None:
        self._window, self._probation, self._protected = _Lru(), _Lru(), _Lru()
        self._counts: Counter[int] = Counter()
        self._requests = 0

    def merges_answers(self) -> bool:
        return self.by_answer

    def learn(self, task: Task, outcome: Outcome) -> None:
        used = outcome.context if outcome.helped is None else outcome.helped
        if self.by_answer:  # a new note tells which answer was needed
            used = [entry for entry in used if entry.answer is None]
        for name in dict.fromkeys(map(self._name, (*used, *outcome.offers))):
            self._count(name)
            self._touch(name)
        for offer in outcome.offers:
            self._admit(offer)
        self._make_room()

    def on_removed(self, entry: Entry) -> None:
        for segment in self._window, self._probation, self._protected:
            segment.take(self._name(entry))

    def _name(self, entry: Entry) -> Hashable:
        return answer_or_key(entry) if self.by_answer else entry.key

    def _count(self, name: Hashable) -> None:
        counts, counter = self._counts, checksum(name)
        counts[counter] = min(counts[counter] + 1, _MOST_COUNT)
        self._requests += 1
        if self._requests >= self.sample * (len(self.store) + 1):
            self._counts = Counter({each: n // 2 for each, n in counts.items() if n > 1})
            self._requests //= 2

    def _touch(self, name: Hashable) -> None:
        if entry := self._window.take(name):
            self._window.put(name, entry)
        elif entry := self._probation.take(name) or self._protected.take(name):
            self._protected.put(name, entry)
            while self._protected.tokens > self.protected * (1 - self.window) * self.memory.budget:
                self._probation.put(*self._protected.take_oldest())

    def _admit(self, offer: Entry) -> None:
        name, segments = self._name(offer), (self._window, self._probation, self._protected)
        home = next((segment for segment in segments if name in segment.entries), self._window)
        for replaced in home.entries.get(name), self.store.get(offer.key):
            if replaced and replaced.held:
                self.on_removed(replaced)
                self.memory.drop(replaced)
        self.store.add(offer)
        home.put(name, offer)

    def _make_room(self) -> None:
        counts = self._counts
        while self._window.tokens > self.window * self.memory.budget:
            name, candidate = self._window.take_oldest()
            while self.memory.excess and candidate.held:
                main = self._probation if self._probation.entries else self._protected
                victim = next(iter(main.entries), name)
                wins = counts[checksum(name)] > counts[checksum(victim)]
                self.memory.drop(main.take_oldest()[1] if wins else candidate)
            if candidate.held:
                self._probation.put(name, candidate)
        for segment in self._probation, self._protected, self._window:
            while self.memory.excess and segment.entries:
                self.memory.drop(segment.take_oldest()[1])


class _Lru:
    """Entries by name, idlest first."""

    def __init__(self) -> None:
        self.entries: OrderedDict[Hashable, Entry] = OrderedDict()
        self.tokens = 0

    def put(self, name: Hashable, entry: Entry) -> None:
        self.entries[name] = entry
        self.tokens += entry.tokens

    def take(self, name: Hashable) -> Entry | None:
        if entry := self.entries.pop(name, None):
            self.tokens -= entry.tokens
        return entry

    def take_oldest(self) -> tuple[Hashable, Entry]:
        name, entry = self.entries.popitem(last=False)
        self.tokens -= entry.tokens
        return name, entry
