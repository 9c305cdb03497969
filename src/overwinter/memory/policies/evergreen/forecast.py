"""Forecast how often each note will be needed, from when it was written and needed.

Every event leaves a trace at each of five time scales, which fades at that scale. The forecast is a
weighted sum of a note's traces, as in a Hawkes process. Online EM fits the weights to the needs.
"""

import math
from typing import NamedTuple

import numpy as np

from overwinter.arrays import Floats, Ints
from overwinter.memory.entry import Entry

# Traces are laid out as [event, scale]. A scale is the tasks in which a trace fades to 1/e.
WRITTEN, NEEDED = 0, 1
_SCALES = np.array([2.0, 24, 256, 4096, 65536])
_PRIOR = np.array([[5, 2.5, 0.6, 0.003, 0.01], [10, 3, 2, 6, 1]])
_PRIOR_NEEDS = 0.2  # so that a few needs outweigh the prior
_PERSISTENCE = 0.999  # of the evidence for the weights, at each need
_BURST = 0.01  # of a scale. At that scale, needs that come this close together count as one.
_LATELY = 256  # tasks
_UNASKED, _ROUTINE = 0.15, 2  # the weight of content with no recalls, and with one for each note
_ROUTINE_RATES = 0.12, 0.25  # guessed needs per task, between which recalls become routine
LIKELY = 0.5  # the chance at which a guess counts as a need
_FAINTEST = -40  # the log of a trace's least share, above where arithmetic gets slow


class History(NamedTuple):
    """All that is known of a note's use. It holds none of its content."""

    traces: Floats  # as of `time`
    time: int

    @property
    def was_needed(self) -> bool:
        return bool(self.traces[NEEDED, -1] >= LIKELY)


class Forecast:
    """Has a row for each note held."""

    def __init__(self, adapts: bool) -> None:
        self._adapts = adapts
        self.weights = _PRIOR.copy()
        self._explained, self._expected = np.zeros((2, *_PRIOR.shape))  # needs, by trace
        self._total = History(np.zeros(_PRIOR.shape), 0)  # over the notes held
        self._needs = self._guesses = 0.0  # lately, as of `_counted_at`
        self._counted_at = 0
        self.notes: list[Entry] = []
        self._rows: dict[Entry, int] = {}
        self._traces = np.zeros((0, *_PRIOR.shape), np.float32)
        self._times = np.zeros(0, int)
        self._tokens = np.zeros(0, int)

    def add(self, note: Entry, history: History) -> None:
        row = self._rows[note] = len(self.notes)
        self.notes.append(note)
        if row == len(self._times):
            size = row + row // 4 + 16
            self._traces = np.resize(self._traces, (size, *_PRIOR.shape))
            self._times, self._tokens = np.resize(self._times, size), np.resize(self._tokens, size)
        self._traces[row], self._times[row], self._tokens[row] = *history, note.tokens
        self._total = _summed(self._total, history)

    def remove(self, note: Entry) -> History:
        history = self.history(note)
        row, last = self._rows.pop(note), self.notes.pop()
        if last is not note:
            self.notes[row], self._rows[last] = last, row
            for array in (self._traces, self._times, self._tokens):
                array[row] = array[len(self.notes)]
        self._total = _summed(self._total, History(-history.traces, history.time))
        return history

    def history(self, note: Entry) -> History:
        row = self._rows[note]
        return History(self._traces[row].astype(float), self._times.item(row))

    def count(self, note: Entry, now: int, chance: float) -> None:
        """A held note was needed, with this chance."""
        before, row = self.history(note), self._rows[note]
        traces = _faded(before, now)
        if self._adapts:
            self._fit(traces, np.maximum(_faded(self._total, now), traces), chance)
        after = needed(before, now, chance)
        self._traces[row], self._times[row] = after
        self._total = _summed(self._total, History(after.traces - traces, now))
        needs, guesses = self._lately(now)
        self._needs, self._guesses = needs + chance, guesses + (chance if chance < 1 else 0)
        self._counted_at = now

    def doubt_age(self) -> None:
        """Let content decide, until recalls show again that a note's age matters."""
        self._needs = self._guesses = 0.0

    def shares(self, now: int) -> Floats:
        """For each of `notes`, the share of the next needs that it is expected to get."""
        count, weights = len(self.notes), self._trusted_weights(now)
        left = np.exp(np.maximum(np.outer(self._times[:count] - now, 1 / _SCALES), _FAINTEST))
        by_scale = np.einsum("nes,es->ns", self._traces[:count], weights)
        shares: Floats = np.einsum("ns,ns->n", by_scale, left)
        shares /= np.add.reduce(shares)
        return shares

    @property
    def tokens(self) -> Ints:
        return self._tokens[: len(self.notes)]

    def last_needs(self) -> tuple[Ints, Ints]:
        """The rows of the notes that were ever needed, and when each last was."""
        rows = np.flatnonzero(self._traces[: len(self.notes), NEEDED, -1] >= LIKELY)
        return rows, self._times[rows]

    def _trusted_weights(self, now: int) -> Floats:
        """Content decides where recalls do not show that a note's age matters.

        That is so with no recent recalls. It is partly so where one comes before every write,
        since it then finds the last few notes whether or not they are wanted.
        """
        needs, guesses = self._lately(now)
        trust, weights = needs**2 / (needs**2 + 1), self.weights.copy()
        weights[WRITTEN] *= trust
        weights[WRITTEN, -1] += (1 - trust) * _UNASKED
        if routine := np.interp(guesses / _LATELY, _ROUTINE_RATES, (0, _ROUTINE)):
            by_age, by_use = self._explained.sum(axis=1) + _PRIOR_NEEDS
            weights[WRITTEN, -1] += routine * (by_age / (by_age + by_use)) ** 2
        return weights

    def _lately(self, now: int) -> tuple[float, float]:
        left = math.exp((self._counted_at - now) / _LATELY)
        return left * self._needs, left * self._guesses

    def _fit(self, traces: Floats, total: Floats, chance: float) -> None:
        """Raise the weight of a trace that explains more needs than its size would lead one to."""
        own = self.weights * traces
        self._explained = _PERSISTENCE * self._explained + chance * own / own.sum()
        expected = _PRIOR * total / (self.weights * total).sum()
        self._expected = _PERSISTENCE * self._expected + chance * expected
        weights = _PRIOR * (self._explained + _PRIOR_NEEDS) / (self._expected + _PRIOR_NEEDS)
        self.weights = weights.astype(np.float32).astype(float)  # the same on every processor


def written(now: int, while_new: float, lasting: float) -> History:
    """The history of a note that was just written. A usual note has 1 for both."""
    traces = np.zeros(_PRIOR.shape)
    traces[WRITTEN, :-1], traces[WRITTEN, -1] = while_new, lasting
    return History(traces, now)


def needed(history: History, now: int, chance: float) -> History:
    """The history after one more need."""
    traces = _faded(history, now)
    is_first = not traces[NEEDED, -1]
    spacing = 1 if is_first else -np.expm1((history.time - now) / (_BURST * _SCALES))
    traces[NEEDED] += chance * spacing
    return History(traces, now)


def _faded(history: History, now: int) -> Floats:
    faded: Floats = history.traces * np.exp(np.maximum((history.time - now) / _SCALES, _FAINTEST))
    return faded


def _summed(one: History, other: History) -> History:
    now = max(one.time, other.time)
    return History(_faded(one, now) + _faded(other, now), now)
