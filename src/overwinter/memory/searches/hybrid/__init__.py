from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from overwinter.arrays import Floats, unit
from overwinter.memory.entry import Entry, answer_or_key
from overwinter.memory.search import Match, Search
from overwinter.memory.searches.hybrid.ranking import FIT_EVERY, Ranking, moved
from overwinter.memory.store import Store
from overwinter.memory.task import Outcome, Task


@dataclass
class Group:
    """The notes of one store that have the same answer. The first stands for them all."""

    notes: list[Entry] = field(default_factory=list)
    needed_at: int = 0
    needs: int = 0  # 0 for an episode that has not helped yet
    vector: Floats | None = None  # if it has moved from the note's


@dataclass
class Hybrid(Search):
    """Ranks by vector, words, and how often and how lately a note was needed.

    A note was needed if it helped, or if a new note has its answer. Of notes with the same answer,
    it shows one.
    """

    move: bool = True  # a note's vector moves towards the tasks that needed it
    words: bool = True  # the task's words are matched to what each note says
    history: bool = True  # notes that were needed often or lately rank higher
    fit: bool = True  # the ranking's weights are learned
    reserve: bool = True  # the best match by content is shown, however long it was silent

    def start(self) -> None:
        self._ranking = Ranking(self.words, self.history)
        self._groups: dict[object, dict[Store | None, Group]] = {}  # by answer
        self._sure_tasks = 0

    def add(self, note: Entry) -> None:
        group = self._groups.setdefault(answer_or_key(note), {}).setdefault(note.store, Group())
        group.notes.append(note)
        if len(group.notes) == 1:
            group.needed_at, group.needs = note.written_at, int(note.kind == "skill")
            self._rank(group)

    def remove(self, note: Entry) -> None:
        by_store = self._groups[answer_or_key(note)]
        group = by_store[note.store]
        was_first = group.notes[0] is note
        group.notes.remove(note)
        if was_first:
            self._ranking.remove(note)
            if group.notes:
                group.notes.insert(0, group.notes.pop())  # the latest is likeliest to stay
                self._rank(group)
        if not group.notes:
            del by_store[note.store]
        if not by_store:
            del self._groups[answer_or_key(note)]

    def find(self, task: Task, store: Store, count: int) -> Sequence[Match]:
        found = self._ranking.best(task, count, self.reserve, store)
        return [(note, self._ranking.score(note)) for note in found]

    def learn(self, task: Task, outcome: Outcome) -> None:
        answers = (offer.answer for offer in outcome.offers if offer.answer is not None)
        repeated = [group for answer in answers for group in self._groups.get(answer, {}).values()]
        helped = [self._groups[answer_or_key(note)][note.store] for note in outcome.helped or ()]
        self._sure_tasks += bool(repeated or helped)
        if self.fit and self._sure_tasks % FIT_EVERY == 0:
            if repeated:
                self._ranking.fit(repeated[0].notes[0])
            elif helped and helped[0].notes[0] in outcome.context:
                self._ranking.fit(helped[0].notes[0], among=outcome.context)
        # An episode that helped counts only if no skill did.
        needed = [*repeated, *(group for group in helped if group.needs)] or helped[:1]
        for group in {id(group): group for group in needed}.values():
            group.needed_at, group.needs = task.now, group.needs + 1
            if self.move:
                vector = group.notes[0].vector if group.vector is None else group.vector
                group.vector = unit(moved(vector, task.query, group.needs))
            self._update(group)

    def get_state(self) -> dict[str, Any]:
        """Save only the ranking's order and weights, since its large arrays can be rebuilt."""
        return super().get_state() | {"_ranking": (self._ranking.notes, self._ranking.weights)}

    def set_state(self, state: dict[str, Any]) -> None:
        super().set_state(state | {"_ranking": self._ranking})
        notes, self._ranking.weights = state["_ranking"]
        for note in notes:
            self._rank(self._groups[answer_or_key(note)][note.store])

    def _rank(self, group: Group) -> None:
        self._ranking.add(group.notes[0])
        self._update(group)

    def _update(self, group: Group) -> None:
        if group.needs:
            self._ranking.record(group.notes[0], group.needed_at, group.needs)
        if group.vector is not None:
            self._ranking.set_vector(group.notes[0], group.vector)
