"""All the notes, in the order of their chance of being needed by one task."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from overwinter.arrays import Floats
from overwinter.memory.entry import Entry
from overwinter.memory.search import Match
from overwinter.memory.searches.hybrid import features as f
from overwinter.memory.store import Store
from overwinter.memory.task import Task

_MATCH, _HISTORY = slice(f.AGE), slice(f.AGE, None)
_LEADERS = 24  # the notes that are sorted at first, and among which corrections are looked for
_SMALL_SHARE = 50  # a store with under one note in so many is sorted by itself
_NEAR_COPY = 0.85  # a cosine
_SLACK = 0.15  # a longer note scores a little less for the same words


class Ranking:
    def __init__(self, task: Task, index: f.Features, weights: Floats) -> None:
        self.task, self._index, self.table = task, index, index.of(task)
        self._match = f.weighed(self.table, weights, _MATCH)
        self._match[index.free] = -math.inf
        self._prior = f.chances(f.weighed(self.table, weights, _HISTORY), index.free)
        with np.errstate(divide="ignore"):
            # The log odds that a note is needed. Rounded, so that all processors break ties alike.
            self._scores = (self._match + np.log(self._prior)).astype(np.float32).astype(float)
        self._chances = f.chances(self._scores, index.free)
        self._put_corrections_first()

    def best(self, store: Store, count: int) -> list[Match]:
        """The best match by content gets the last place, however long it has been silent."""
        notes, rows = self._index.notes, self._in_order(self._scores)
        if len(store) * _SMALL_SHARE < len(notes):  # its best may be far down among all
            rows = iter(self._sorted([self._index.rows[n] for n in store if n in self._index.rows]))
        chosen = list(islice((row for row in rows if notes[row] in store), count))
        by_content = int(self._match.astype(np.float32).argmax())
        if count > 2 and by_content not in chosen and notes[by_content] in store:
            chosen[-1] = by_content
        return [(note, self._score(row)) for row in chosen if (note := notes[row])]

    def likeliest(self, least_chance: float) -> Entry | None:
        """The note that was needed with at least this chance, given that none may have been."""
        row = int(self._scores.argmax())
        is_likely = self._chances[row] * self._score(row) >= least_chance
        return self._index.notes[row] if is_likely else None

    def slope_towards(self, needed: Entry, among: Sequence[Entry] | None) -> Floats:
        """The gradient in the weights of the log of a note's chance, among all or among these."""
        table, chances = self.table, self._chances
        if among:
            rows = [self._index.rows[note] for note in dict.fromkeys([needed, *among])]
            table, chances = table[:, rows], f.chances(self._scores[rows], [])
        slope: Floats = self.table[:, self._index.rows[needed]] - np.einsum(
            "ij,j->i", table, chances
        )
        return slope

    def slope_of_age(self) -> Floats:
        """The gradient of the task's likelihood, whichever note it needed: one step of EM.

        The other weights of history are left out. Without reports, history is made of this
        ranking's own guesses, so they would learn to repeat them.
        """
        slope = np.zeros(len(self.table))
        slope[f.AGE] = np.add.reduce(self.table[f.AGE] * (self._chances - self._prior))
        return slope

    def _score(self, row: int) -> float:
        return 0.5 + 0.5 * math.tanh(self._scores.item(row) / 2)  # the logistic function

    def _in_order(self, scores: Floats) -> Iterator[int]:
        """Rows in use, best first. Of equals, the later written comes first."""
        done, count = 0, len(self._index.rows)
        while done < count:
            least = np.partition(scores, -(reach := min(max(_LEADERS, 8 * done), count)))[-reach]
            rows = self._sorted(np.flatnonzero(scores >= least).tolist())
            yield from rows[done:]
            done = len(rows)

    def _sorted(self, rows: list[int]) -> list[int]:
        notes, scores = self._index.notes, self._scores
        keys = {r: (scores.item(r), n.written_at, n.key) for r in rows if (n := notes[r])}
        return sorted(keys, key=keys.__getitem__, reverse=True)

    def _put_corrections_first(self) -> None:
        """Let a leader change places with a later near-copy that has as many of the task's words.

        Otherwise an outdated fact, which has a history of helping, would beat its correction.
        """
        first, *rest = islice(self._in_order(self._scores), _LEADERS)
        old, words = self._index.notes[first], self.table[f.BODY : f.BEFORE]
        if old is None or old.body is None or old.answer is not None:
            return
        latest, written_at = first, old.written_at
        for row in rest:
            new = self._index.notes[row]
            if new and new.written_at > written_at and new.vector.dot(old.vector) >= _NEAR_COPY:
                has_words = (words[:, row] >= words[:, first] - _SLACK * abs(words[:, first])).all()
                latest, written_at = (row, new.written_at) if has_words else (latest, written_at)
        if latest != first:
            self._scores[latest] = self._scores[first] + 0.01
