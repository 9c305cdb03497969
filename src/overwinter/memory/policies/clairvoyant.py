from collections.abc import Hashable, Sequence

from overwinter.memory.entry import Entry, answer_or_key
from overwinter.memory.policy import Outcome, Policy, Task
from overwinter.memory.priorities import Priorities
from overwinter.memory.store import Store


class Clairvoyant(Policy):
    """Knows when each answer is needed, and so shows what the budget allows with perfect search.

    It keeps one note for each answer, shows it when it is needed, and evicts the note with the
    largest wait times size. With notes of unequal size, that is near the optimum and not at it.
    """

    privilege = "truth"

    def start(self) -> None:
        self._notes: dict[Hashable, Entry] = {}  # by answer
        self._next_need: dict[Entry, float] = {}
        self._serials: dict[Entry, int] = {}  # in the order of keeping, which breaks ties
        self._kept = 0
        self._due: list[Entry] = []
        self._soonest = Priorities(self.store)  # of the notes that are not due
        self._furthest: dict[int, Priorities] = {}  # for each size

    def merges_answers(self) -> bool:
        return True

    def stores_for(self, task: Task) -> Sequence[Store]:
        while (note := self._soonest.lowest()) and self._next_need[note] <= task.now:
            self._soonest.discard(note)
            self._due.append(note)
        self._due.sort(key=self._serials.__getitem__)
        return (self.store,)

    def search_in(self, store: Store, task: Task) -> Sequence[Entry]:
        return self._due[: self.memory.top_k]

    def learn(self, task: Task, outcome: Outcome) -> None:
        now = task.now
        while self._due:
            self._look_ahead(self._due.pop(), now)
        for offer in outcome.offers:
            held = self.store.get(offer.key) or self._notes.get(answer_or_key(offer))
            if held and held.key != offer.key and held.tokens <= offer.tokens:
                continue
            if held:
                self._evict(held)
            self.store.add(offer)
            self._notes[answer_or_key(offer)] = offer
            self._serials[offer] = self._kept = self._kept + 1
            self._look_ahead(offer, now)

        def cost(note: Entry) -> tuple[float, int]:
            return (self._next_need[note] - now) * note.tokens, -self._serials[note]

        while self.memory.excess:
            self._evict(
                max(filter(None, map(Priorities.lowest, self._furthest.values())), key=cost)
            )

    def on_removed(self, entry: Entry) -> None:
        del self._next_need[entry], self._serials[entry]
        self._notes.pop(answer_or_key(entry), None)
        self._soonest.discard(entry)
        self._furthest[entry.tokens].discard(entry)
        if entry in self._due:
            self._due.remove(entry)

    def _look_ahead(self, note: Entry, now: int) -> None:
        time = self._next_need[note] = self.truth.next_need(note.key, now)
        self._soonest.add(note, time)
        if note.tokens not in self._furthest:
            self._furthest[note.tokens] = Priorities(self.store)
        self._furthest[note.tokens].put(note, -time)

    def _evict(self, entry: Entry) -> None:
        self.memory.drop(entry)
        self.on_removed(entry)
