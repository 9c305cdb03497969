from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from overwinter.arrays import Floats, unit
from overwinter.memory.entry import Entry, answer_or_key
from overwinter.memory.search import Match, Search
from overwinter.memory.searches.hybrid import features as f
from overwinter.memory.searches.hybrid.ranking import Ranking
from overwinter.memory.store import Store
from overwinter.memory.task import Outcome, Task

# For each feature: its first weight, how fast reports change that, and its least weight.
_WEIGHTS = {
    f.COSINE: (1.0, 0.005, 0.3),
    f.BODY: (0.5, 0.005, 0.1),
    f.CUE: (0.5, 0.005, 0.0),
    f.WHOLE: (3.0, 0.02, 0.0),
    f.CODES: (0.4, 0.005, 0.2),
    f.LABEL: (3.0, 0.1, 0.0),
    f.DATE: (2.0, 0.02, 0.0),
    f.BEFORE: (0.45, 0.005, 0.0),
    f.AFTER: (0.2, 0.005, 0.0),
    f.THREAD: (0.6, 0.005, 0.0),
    f.AGE: (0.15, 0.02, 0.0),
    f.SILENCE: (0.2, 0.02, 0.0),
    f.NEEDS: (0.15, 0.02, 0.0),
}
_FIRST, _RATES, _LEAST = np.array(list(_WEIGHTS.values())).T
_SURE = 0.7  # the chance at which the first note is taken to have been needed
_LEAST_MOVE, _MOST_MOVE = 0.1, 0.49  # under a half, so that opposite vectors cannot cancel
_RECENTLY_GONE = 64  # histories that are kept, for a note that is replaced or changes its store


@dataclass(eq=False, slots=True)
class Group:
    """The notes of one store that have the same answer. The first stands for them all."""

    notes: list[Entry] = field(default_factory=list)
    needed_at: int = 0
    needs: int = 0
    vector: Floats | None = None  # if it has moved from the note's


@dataclass
class Hybrid(Search):
    """Ranks by vectors, words, dates, threads and use, each as far as the log bears it out.

    The weights are those of a conditional logit. A note that helped, or whose answer is written
    again, teaches them all. With no such evidence, that of age still learns, by whether the notes
    that match a task's content tend to be recent. Of notes with the same answer,
    it shows one.
    """

    state_version = 2

    words: bool = True  # match words, identifiers and a leading label
    dates: bool = True  # match the day on which a note was written
    threads: bool = True  # a note borrows from its neighbours in a conversation
    history: bool = True  # notes that were written or needed lately, or often, rank higher
    move: bool = True  # a note's vector moves towards the tasks that surely needed it
    fit: bool = True  # the weights are learned

    def start(self) -> None:
        switches = [True, *[self.words] * 5, self.dates, *[self.threads] * 3, *[self.history] * 3]
        self._is_on = np.array(switches, float)
        self._weights = self._is_on * _FIRST
        self._groups: dict[Hashable, dict[Store | None, Group]] = {}  # by answer
        self._gone: dict[int, tuple[int, int]] = {}  # by key
        self._features = f.Features()
        self._ranking: Ranking | None = None  # of the latest task

    def add(self, note: Entry) -> None:
        group = self._groups.setdefault(answer_or_key(note), {}).setdefault(note.store, Group())
        group.notes.append(note)
        if len(group.notes) == 1:
            needed_at, group.needs = self._gone.pop(note.key, (0, 0))
            group.needed_at = max(needed_at, note.written_at)
            self._index(group)

    def remove(self, note: Entry) -> None:
        by_store = self._groups[answer_or_key(note)]
        group = by_store[note.store]
        was_first = group.notes[0] is note
        group.notes.remove(note)
        if was_first:
            self._features.remove(note)
            self._ranking = None
        if was_first and group.notes:
            group.notes.insert(0, group.notes.pop())  # the latest is likeliest to stay
            self._index(group)
        if not group.notes:
            del by_store[note.store]
            if group.needs:
                self._gone[note.key] = group.needed_at, group.needs
            if len(self._gone) > _RECENTLY_GONE:
                del self._gone[next(iter(self._gone))]
        if not by_store:
            del self._groups[answer_or_key(note)]

    def find(self, task: Task, store: Store, count: int) -> Sequence[Match]:
        return self._ranked(task).best(store, count) if store else []

    def learn(self, task: Task, outcome: Outcome) -> None:
        if not self._groups:
            return
        answers = (offer.answer for offer in outcome.offers if offer.answer is not None)
        repeated = [group for answer in answers for group in self._groups.get(answer, {}).values()]
        needed = list(dict.fromkeys([*repeated, *map(self._group_of, outcome.helped or ())]))
        ranking = self._ranked(task)
        if self.fit:
            self._fit(ranking, needed[:1], shown=None if repeated else outcome.context)
        for group in needed:
            self._count(group, task, is_sure=True)
        is_miss = outcome.helped is not None or not outcome.quality
        if not needed and not is_miss and (likeliest := ranking.likeliest(_SURE)):
            self._count(self._group_of(likeliest), task, is_sure=False)
        self._ranking = None

    def stand_in(self, note: Entry) -> Entry:
        """The one that is found for all the notes with this one's store and answer."""
        return self._group_of(note).notes[0]

    def get_state(self) -> dict[str, Any]:
        """Most groups are one note that has not moved, and the features tell all of those."""
        special = {
            answer: by_store
            for answer, by_store in self._groups.items()
            for group in by_store.values()
            if len(by_store) > 1 or len(group.notes) > 1 or group.vector is not None
        }
        parts = {"_groups": special, "_features": self._features.get_state(), "_ranking": None}
        return super().get_state() | parts

    def set_state(self, state: dict[str, Any]) -> None:
        index = self._features
        super().set_state(state | {"_features": index})
        index.set_state(state["_features"])
        vectors, (_, needed_at, needs) = {}, index.history.astype(int).tolist()
        for note, row in index.rows.items():
            by_store = self._groups.setdefault(answer_or_key(note), {})
            group = by_store.setdefault(note.store, Group([note], needed_at[row], needs[row]))
            vectors[row] = note.vector if group.vector is None else group.vector, *note.passages
        index.vectors.fill(vectors)

    def _ranked(self, task: Task) -> Ranking:
        if self._ranking is None or self._ranking.task is not task:
            self._ranking = Ranking(task, self._features, self._weights)
        return self._ranking

    def _fit(self, ranking: Ranking, needed: list[Group], shown: Sequence[Entry] | None) -> None:
        """Take a gradient step. With `shown`, only those notes could have been named."""
        self._features.threads.learn(f.own_match(ranking.table))
        if needed:
            among = shown and list(map(self.stand_in, shown))
            slope = ranking.slope_towards(needed[0].notes[0], among)
        else:
            slope = ranking.slope_of_age()
        weights = self._is_on * np.maximum(self._weights + _RATES * slope, _LEAST)
        self._weights = weights.astype(np.float32).astype(float)  # the same on every processor

    def _count(self, group: Group, task: Task, *, is_sure: bool) -> None:
        note, group.needed_at, group.needs = group.notes[0], task.now, group.needs + 1
        self._features.set_history(note, group.needed_at, group.needs)
        if is_sure and self.move:  # to the mean of the tasks that needed it, as in LVQ
            share = min(max(1 / (group.needs + 1), _LEAST_MOVE), _MOST_MOVE)
            vector = note.vector if group.vector is None else group.vector
            group.vector = unit((1 - share) * vector + share * task.query)
            self._features.set_vector(note, group.vector)

    def _index(self, group: Group) -> None:
        note, self._ranking = group.notes[0], None
        self._features.add(note)
        self._features.set_history(note, group.needed_at, group.needs)
        if group.vector is not None:
            self._features.set_vector(note, group.vector)

    def _group_of(self, note: Entry) -> Group:
        return self._groups[answer_or_key(note)][note.store]
