"""Rank notes by the chance that a task needs them: a conditional logit, fitted as tasks come."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from overwinter.arrays import Floats, on_grid
from overwinter.memory.entry import Entry
from overwinter.memory.policies.evergreen.words import WordIndex
from overwinter.memory.store import Store
from overwinter.memory.task import Task

# The features of a note for a task, each a row of `_features`. Recency is -log(tasks since the note
# was needed), and needs is log(times that it was). The vacant feature marks unused columns, which
# saves slicing every array on every task.
_SIMILARITY, _WORDS, _VACANT, _RECENCY, _NEEDS = range(5)
_LAST = 1000.0  # subtracted from a score, it puts a note behind all others
# For each feature, from tuning logs: its first weight, its learning rate, and its least weight.
_FIRST = (12.0, 3.0, -4 * _LAST, 0.35, 0.2)
_RATE = (0.7, 0.12, 0.0, 0.012, 0.012)
_LEAST = (4.0, 0.0, -4 * _LAST, 0.0, 0.0)

_MOST_VOTES = 2.0  # so that a long note does not win by its length
_BITS = 11  # rounded to these, vectors have exact cosines in single precision
_LEAST_MOVE = 0.1  # the latest task's least share in a vector, so that it can follow a change
_MOST_MOVE = 0.49  # under a half, so that opposite vectors cannot cancel
FIT_EVERY = 3  # tasks with a known need. Fitting on each costs time, and gains nothing.


def moved(vector: Floats, query: Floats, needs: int) -> Floats:
    """Move a note's vector to the mean of the tasks that needed it, as in LVQ. It is not scaled."""
    share = max(1 / needs, _LEAST_MOVE) if needs > 2 else _MOST_MOVE
    return vector + share / (1 - share) * query


class Ranking:
    """Has a row for each note held. `fit` and `odds` are about the task last given to `best`."""

    def __init__(self, uses_words: bool, uses_history: bool) -> None:
        used = np.array([True, uses_words, True, uses_history, uses_history], dtype=np.float32)
        self.weights = used * np.array(_FIRST, dtype=np.float32)
        self._rate = used * np.array(_RATE, dtype=np.float32)
        self._least = np.array(_LEAST, dtype=np.float32)
        self.notes: list[Entry] = []
        self._rows: dict[Entry, int] = {}
        self._store_of: dict[Entry, Store | None] = {}
        self._in_store: Counter[Store | None] = Counter()
        self._index = WordIndex() if uses_words else None
        self._vectors = np.empty((0, 0), dtype=np.float32)  # single precision halves the search
        self._needed_at = np.empty(0)
        self._episode_penalty = np.empty(0, dtype=np.float32)
        self._features = np.empty((5, 0), dtype=np.float32)
        self._scores = np.empty(0, dtype=np.float32)

    def add(self, note: Entry) -> None:
        """Add a note. It ranks as an episode until `record` marks it as a skill."""
        row = len(self.notes)
        if row == len(self._vectors):
            self._grow(row // 4 + 16, len(note.vector))
        self.notes.append(note)
        self._rows[note], self._store_of[note] = row, note.store
        self._in_store[note.store] += 1
        self._vectors[row] = on_grid(note.vector, _BITS)
        self._needed_at[row] = note.written_at
        # An episode in free words may be the only record of what it says.
        self._episode_penalty[row] = 0 if note.body and note.answer is None else _LAST
        self._features[_VACANT, row] = self._features[_NEEDS, row] = 0
        if self._index:
            self._index.add(note)

    def record(self, skill: Entry, needed_at: int, needs: int) -> None:
        row = self._rows[skill]
        self._needed_at[row] = needed_at
        self._episode_penalty[row] = 0
        self._features[_NEEDS, row] = math.log(needs or 1)

    def set_vector(self, note: Entry, vector: Floats) -> None:
        self._vectors[self._rows[note]] = on_grid(vector, _BITS)

    def remove(self, note: Entry) -> None:
        row, last = self._rows.pop(note), self.notes.pop()
        self._in_store[self._store_of.pop(note)] -= 1
        if last is not note:
            self.notes[row], self._rows[last], end = last, row, len(self.notes)
            for column in self._vectors, self._needed_at, self._episode_penalty:
                column[row] = column[end]
            self._features[_NEEDS, row] = self._features[_NEEDS, end]
        self._features[_VACANT, len(self.notes)] = 1
        if self._index:
            self._index.remove(note)

    def best(self, task: Task, places: int, reserves: bool, store: Store) -> list[Entry]:
        """Choose the notes of a store to show, likeliest first.

        Episodes look much like their tasks and would crowd skills out, so they get under half of
        the places that skills could fill. With `reserves`, the best match by content alone gets the
        last place, however long it has been silent.
        """
        count = len(self.notes)
        if not count:
            return []
        features, penalty = self._features_for(task), self._episode_penalty
        terms = self.weights[:, np.newaxis] * features  # `dot` rounds differently on each processor
        self._scores = np.add.reduce(terms)
        elsewhere = self._elsewhere(store)
        count -= len(elsewhere)
        episode_places = (places - 1) // 2
        left = self._scores.copy() if episode_places else self._scores - penalty
        left[elsewhere] = -math.inf
        chosen = []
        for _ in range(min(places, count)):  # for a few places, faster than sorting
            chosen.append(self.notes[row := left.argmax()])
            left[row] = -math.inf
            if penalty.item(row):
                episode_places -= 1
                if not episode_places:
                    left -= penalty
        if reserves and count > places > 1:
            by_content = (terms[_SIMILARITY] + terms[_WORDS])[: len(self.notes)]
            by_content[elsewhere] = -math.inf
            row = by_content.argmax()
            if self.notes[row] not in chosen and not penalty.item(row):
                chosen[-1] = self.notes[row]
        return chosen

    def score(self, note: Entry) -> float:
        return float(self._scores[self._rows[note]])

    def odds(self, notes: Sequence[Entry]) -> list[float]:
        """Each note's odds of being the needed one, relative to the likeliest of them."""
        scores = list(map(self.score, notes))
        return [math.exp(score - max(scores)) for score in scores]

    def fit(self, needed: Entry, among: Sequence[Entry] | None = None) -> None:
        """Take a gradient step on the weights.

        Give `among` if only those notes could have helped.
        """
        scores, features = self._scores, self._features
        observed = features[:, self._rows[needed]]
        if among is None:
            scores, features = scores[: len(self.notes)], features[:, : len(self.notes)]
        else:
            rows = [self._rows[note] for note in among if note in self._rows]
            scores, features = scores.take(rows), features.take(rows, axis=1)
        # Done in double precision and then rounded, which hides the differences between processors.
        odds = np.exp(scores - scores[scores.argmax()], dtype=float)
        expected = (features.dot(odds) / np.add.reduce(odds)).astype(np.float32)
        self.weights = np.maximum(self.weights + self._rate * (observed - expected), self._least)

    def _elsewhere(self, store: Store) -> list[int]:
        """The rows of the notes in other stores."""
        if self._in_store[store] == len(self.notes):
            return []
        return [row for row, note in enumerate(self.notes) if note.store is not store]

    def _features_for(self, task: Task) -> np.ndarray:
        features, count = self._features, len(self.notes)
        query = on_grid(task.query, _BITS).astype(np.float32)
        self._vectors[:count].dot(query, out=features[_SIMILARITY, :count])
        silence = (task.now + 1.0) - self._needed_at
        features[_RECENCY] = np.negative(np.log(silence, silence), silence)
        words, rows = features[_WORDS], self._rows
        words.fill(0)
        if self._index and task.text:
            for note, votes in self._index.matches(task.text).items():
                words[rows[note]] = votes if votes < _MOST_VOTES else _MOST_VOTES
        return features

    def _grow(self, more: int, width: int) -> None:
        self._vectors = np.resize(self._vectors, (len(self._vectors) + more, width))
        self._needed_at = np.pad(self._needed_at, (0, more))
        self._episode_penalty = np.pad(self._episode_penalty, (0, more))
        self._features = np.pad(self._features, [(0, 0), (0, more)])
        self._features[_VACANT, -more:] = 1
