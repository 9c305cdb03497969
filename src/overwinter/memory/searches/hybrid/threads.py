"""What a note's place in a conversation says: an answer often names its subject only by "it"."""

from bisect import bisect_left, insort

import numpy as np

from overwinter.arrays import Floats

_FULL_TRUST = 0.08  # the correlation between neighbours' scores, at which they count in full
_PRIOR_PAIRS, _PERSISTENCE = 50, 0.99  # of that correlation, for each task


class Threads:
    def __init__(self) -> None:
        self.agreement = [_FULL_TRUST * _PRIOR_PAIRS, _PRIOR_PAIRS]  # a sum of products, and theirs
        self._members: dict[str, list[tuple[int, int, int]]] = {}  # time, key and row, in order
        self._places: dict[int, tuple[str, tuple[int, int, int]]] = {}
        self._before = self._after = self._first = np.zeros(0, int)  # rows, or -1

    def add(self, row: int, thread: str, written_at: int, key: int) -> None:
        if row >= len(self._before):
            more = 0, 2 * row + 16 - len(self._before)
            self._before, self._after, self._first = (
                np.pad(each, more, constant_values=-1)
                for each in (self._before, self._after, self._first)
            )
        members, member = self._members.setdefault(thread, []), (written_at, key, row)
        insort(members, member)
        self._places[row] = thread, member
        place = bisect_left(members, member)
        self._link(members, place)
        self._link(members, place + 1)

    def remove(self, row: int) -> None:
        if row in self._places:
            thread, member = self._places.pop(row)
            members = self._members[thread]
            del members[place := bisect_left(members, member)]
            self._before[row] = self._after[row] = self._first[row] = -1
            if members:
                self._link(members, place)
            else:
                del self._members[thread]

    def lend(self, scores: Floats) -> tuple[Floats, Floats, Floats] | None:
        """What each row gets from the note before it, the one after it, and its thread's best.

        Scores are standardised. A note in no thread is a thread by itself.
        """
        if len(self._places) == len(self._members):
            return None
        before, after, first = (self._sized(each, len(scores)) for each in self._arrays())
        lent = np.append(np.maximum(scores, 0), 0)  # the last is for -1
        first = np.where(first < 0, np.arange(len(scores)), first)
        best = np.zeros(len(scores))
        np.maximum.at(best, first, lent[:-1])
        trust = min(max(self.agreement[0] / self.agreement[1] / _FULL_TRUST, 0), 1)
        return trust * lent[before], trust * lent[after], trust * best[first]

    def learn(self, scores: Floats) -> None:
        """Count how far neighbours' scores agree. In threads of unrelated notes, they do not."""
        rows = np.flatnonzero(self._before[: len(scores)] >= 0)
        if len(rows) > 1:
            own, other = scores[rows], scores[self._before[rows]]
            own, other = own - own.mean(), other - other.mean()
            sums = np.add.reduce(own * other), np.add.reduce(own * own + other * other) / 2
            pairs = zip(self.agreement, sums, strict=True)
            self.agreement = [float(np.float32(_PERSISTENCE * old + new)) for old, new in pairs]

    def _arrays(self) -> tuple[np.ndarray, ...]:
        return self._before, self._after, self._first

    @staticmethod
    def _sized(rows: np.ndarray, size: int) -> np.ndarray:
        return rows[:size] if size <= len(rows) else np.append(rows, np.full(size - len(rows), -1))

    def _link(self, members: list[tuple[int, int, int]], place: int) -> None:
        """Join the members on either side of a place."""
        before = members[place - 1][2] if place else -1
        after = members[place][2] if place < len(members) else -1
        if before >= 0:
            self._after[before] = after
        if after >= 0:
            self._before[after] = before
        renamed = members if place == 0 else members[place - 1 : place + 1]
        self._first[[row for *_, row in renamed]] = members[0][2]
