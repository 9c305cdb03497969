"""Keep a history of each note, and evict those with the lowest forecast for their tokens."""

from collections import OrderedDict
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from overwinter.memory.entry import Entry
from overwinter.memory.memory import Memory
from overwinter.memory.policies.evergreen.forecast import LIKELY, Forecast, History, needed
from overwinter.memory.policies.evergreen.returns import Returns, silent_since
from overwinter.memory.policies.perennial.life_table import Found
from overwinter.memory.store import Store

_GHOSTS = 6  # histories of evicted notes, for each note held
_SPARED = 0.125  # the share of the budget that new notes are sure of
_FOLLOW_UP = 3  # tasks for which an episode is new
_FIRST_LOOK = 32  # the notes that are sorted at first


class Histories:
    """A *ghost* is the history of an evicted note, under what a later note would share with it."""

    def __init__(self, memory: Memory, store: Store, adapts: bool) -> None:
        self._memory, self._store = memory, store
        self.forecast, self.returns = Forecast(adapts), Returns()
        self.episodes: OrderedDict[Entry, None] = OrderedDict()  # never needed, oldest first
        self._ghosts: OrderedDict[int, History] = OrderedDict()
        self._first_wording: dict[Entry, int] = {}  # a key, by the latest note that restates it

    def add(self, note: Entry, history: History, restated: Entry | None = None) -> None:
        self.forecast.add(note, history)
        if note.kind == "episode" and not history.was_needed:
            self.episodes[note] = None
        if restated:
            self._first_wording[note] = self._first_wording.pop(restated, restated.key)

    def remove(self, note: Entry) -> History:
        self.episodes.pop(note, None)
        self._first_wording.pop(note, None)
        return self.forecast.remove(note)

    def count(self, note: Entry, now: int, chance: float, found: Found) -> None:
        if chance >= LIKELY:
            self._end_silence(self.forecast.history(note), now, found)
        self.forecast.count(note, now, chance)

    def add_ghost(self, identity: int, history: History, now: int) -> None:
        self._ghosts[identity] = history
        while len(self._ghosts) > _GHOSTS * len(self.forecast.notes):
            _, oldest = self._ghosts.popitem(last=False)
            if oldest.was_needed:
                self.returns.table.count_forgotten(silent_since(oldest.time), now)

    def take_ghost(self, identity: int, now: int) -> History | None:
        """The history of an evicted note that has come back, which counts as a need."""
        if ghost := self._ghosts.pop(identity, None):
            self._end_silence(ghost, now, "missing")
        return ghost and needed(ghost, now, 1)

    def outdated(self, now: int) -> list[Entry]:
        """Refit the life table if that is due, and return the notes that it says would mislead."""
        if not self.returns.is_due(now, len(self.forecast.notes)):
            return []
        rows, times = self.forecast.last_needs()
        of_ghosts = (ghost.time for ghost in self._ghosts.values() if ghost.was_needed)
        self.returns.refit([*times.tolist(), *of_ghosts], now)
        return [self.forecast.notes[row] for row in rows[self.returns.harms(now - times)]]

    def weakest(self, new: Sequence[Entry], now: int) -> list[Entry]:
        """The notes to evict. None goes that would still fit once the others have gone."""
        weakest, excess = [], self._memory.excess
        for note in self._in_order_of_eviction(new, now):
            weakest.append(note)
            if (excess := excess - note.tokens) <= 0:
                break
        for note in reversed(weakest[:-1]):
            if note.tokens <= -excess:
                weakest.remove(note)
                excess += note.tokens
        return weakest

    def _in_order_of_eviction(self, new: Sequence[Entry], now: int) -> Iterator[Entry]:
        """New notes come last. So does what may be a correction, while the old wording is held."""
        latest = islice(reversed(self.episodes), _FOLLOW_UP)
        spared, room = [], _SPARED * self._memory.budget
        for note in dict.fromkeys([*new, *(e for e in latest if e.written_at > now - _FOLLOW_UP)]):
            if note.tokens <= room:
                spared.append(note)
                room -= note.tokens
        last = []
        for note in self._by_worth(now):
            first = self._first_wording.get(note)
            if note in spared or (first is not None and self._store.get(first)):
                last.append(note)
            else:
                yield note
        yield from last

    def _by_worth(self, now: int) -> Iterator[Entry]:
        worths, (rows, times) = self.forecast.shares(now), self.forecast.last_needs()
        worths[rows] += self.returns.ahead(now - times)
        worths /= self.forecast.tokens
        place = min(_FIRST_LOOK, len(worths) - 1)
        is_low = worths <= np.partition(worths, place)[place]
        for part in map(np.flatnonzero, (is_low, ~is_low)):
            for row in part[worths[part].argsort(kind="stable")]:
                yield self.forecast.notes[row]

    def _end_silence(self, history: History, now: int, found: Found) -> None:
        if history.was_needed:
            self.returns.table.count_need(silent_since(history.time), now, found)
