"""How well each note matches a task, by each kind of evidence."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from overwinter.arrays import Floats
from overwinter.memory.entry import Entry
from overwinter.memory.searches.hybrid import words
from overwinter.memory.searches.hybrid.threads import Threads
from overwinter.memory.searches.hybrid.vectors import VectorIndex
from overwinter.memory.task import Task

# The rows of a table of features. Those before BEFORE are about a note's own content, and those
# from AGE on are the same whatever is asked.
COSINE, BODY, CUE, WHOLE, CODES, LABEL, DATE, BEFORE, AFTER, THREAD, AGE, SILENCE, NEEDS = range(13)

_USUAL_SPREAD, _PRIOR_NOTES = 0.1, 20  # of cosines, which few notes do not show
_LEAST_SPREAD = 0.7  # of word scores, or in a large memory one rare word would outweigh all else
_WORDS_IN_THREADS = 0.7  # their weight beside the cosine, in what a note lends to its neighbours


class Features:
    """Has a row for each note. A row that is freed is used again."""

    def __init__(self) -> None:
        self.notes: list[Entry | None] = []
        self.rows: dict[Entry, int] = {}
        self.free: list[int] = []
        self.vectors, self.threads = VectorIndex(), Threads()
        self._words = {part: words.WordIndex() for part in (BODY, CUE, CODES, LABEL, DATE)}
        self.history = np.zeros((3, 0))  # when written, when last needed, and how often

    def get_state(self) -> tuple[Any, ...]:
        """The words are saved, since they are slow to find again. The vectors are the notes'."""
        learned = self.history, self.vectors.mean, self.vectors.changes, self.threads.agreement
        return self.notes, self.free, [each.get_state() for each in self._words.values()], *learned

    def set_state(self, state: tuple[Any, ...]) -> None:
        """Restore all but the vectors."""
        self.notes, self.free, saved_words, *learned = state
        self.history, self.vectors.mean, self.vectors.changes, self.threads.agreement = learned
        self.rows = {note: row for row, note in enumerate(self.notes) if note is not None}
        for index, saved in zip(self._words.values(), saved_words, strict=True):
            index.set_state(*saved)
        for note, row in self.rows.items():
            if note.thread is not None:
                self.threads.add(row, note.thread, note.written_at, note.key)

    def add(self, note: Entry) -> None:
        row = self.free.pop() if self.free else len(self.notes)
        self.notes += [None] * (row + 1 - len(self.notes))
        self.notes[row], self.rows[note] = note, row
        if row >= self.history.shape[1]:
            self.history = np.pad(self.history, [(0, 0), (0, row + 16)])
        self.vectors.add(row, [note.vector, *note.passages])
        body, cue = note.body or "", note.cue or ""
        self._words[BODY].add(row, words.words_of(body))
        self._words[CUE].add(row, words.words_of(cue))
        self._words[CODES].add(row, words.codes_of(f"{cue} {body}"))
        self._words[LABEL].add(row, words.label_of(cue or body))
        if note.date is not None:
            self._words[DATE].add(row, words.words_for(note.date))
        if note.thread is not None:
            self.threads.add(row, note.thread, note.written_at, note.key)

    def remove(self, note: Entry) -> None:
        self.free.append(row := self.rows.pop(note))
        self.notes[row] = None
        self.vectors.remove(row)
        self.threads.remove(row)
        for index in self._words.values():
            index.remove(row)

    def set_history(self, note: Entry, needed_at: int, needs: int) -> None:
        self.history[:, self.rows[note]] = note.written_at, needed_at, needs

    def set_vector(self, note: Entry, vector: Floats) -> None:
        self.vectors.remove(self.rows[note])
        self.vectors.add(self.rows[note], [vector, *note.passages])

    def of(self, task: Task) -> Floats:
        """A table with a column for each row. The columns of free rows mean nothing."""
        size, count, text = len(self.notes), len(self.rows), task.text or ""
        table, asked = np.zeros((NEEDS + 1, size)), words.words_of(text)
        cosines = self.vectors.cosines([task.query, *task.passages], size)
        cosines[self.free] = 0
        squares = np.add.reduce(cosines * cosines) + _PRIOR_NOTES * _USUAL_SPREAD**2
        table[COSINE] = cosines / math.sqrt(squares / (count + _PRIOR_NOTES))

        table[BODY] = self._words[BODY].bm25(asked, count, size)
        table[CUE] = self._words[CUE].bm25(asked, count, size)
        matched = table[BODY] + table[CUE]
        # Near 1 for a note that has all the words of a short query, which is then as good as sure.
        most = self._words[BODY].most(asked, count)
        table[WHOLE] = np.minimum(np.maximum(table[BODY], table[CUE]) / most, 1) ** 4
        mean = np.add.reduce(matched) / count
        variance = np.add.reduce(matched * matched) / count - mean**2
        spread = math.sqrt(variance + _LEAST_SPREAD**2)
        table[BODY : CUE + 1] /= spread
        table[BODY] -= mean / spread
        table[CODES] = self._words[CODES].bm25(words.codes_of(text), count, size)
        table[LABEL] = self._words[LABEL].share(asked, size)
        table[DATE] = self._words[DATE].bm25(words.days_named(text), count, size)
        if lent := self.threads.lend(own_match(table)):
            table[BEFORE : THREAD + 1] = lent

        written_at, needed_at, needs = self.history[:, :size]
        table[AGE] = -np.log(np.maximum(task.now - written_at, 0) + 2)
        table[SILENCE] = -np.log(np.maximum(task.now - needed_at, 0) + 2)
        table[NEEDS] = np.log1p(needs)
        return table


def own_match(table: Floats) -> Floats:
    match: Floats = table[COSINE] + _WORDS_IN_THREADS * (table[BODY] + table[CUE])
    return match


def weighed(table: Floats, weights: Floats, parts: slice) -> Floats:
    """The weighted sum of some features. `dot` would round differently on each processor."""
    total: Floats = np.einsum("i,ij->j", weights[parts], table[parts])
    return total


def chances(scores: Floats, free: Sequence[int]) -> Floats:
    """A softmax over the rows in use."""
    scores = scores.copy()
    scores[free] = -math.inf
    odds: Floats = np.exp(scores - scores.max())
    odds /= np.add.reduce(odds)
    return odds
