"""Compare a task's vectors with those of the notes, once their common part is taken away.

All texts of one agent share much, such as its names and its style, and some embedders put all texts
in a narrow cone. Cosines about the notes' mean ignore both.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import accumulate, chain, pairwise

import numpy as np

from overwinter.arrays import Floats, on_grid

_BITS = 11  # rounded to these, vectors have exact products in single precision
_AT_ONCE = 128  # vectors, which then stay in the processor's cache
_PRIOR_NOTES = 8  # the mean of fewer notes is mostly their own content, so it is shrunk
_HANDICAP = 0.03  # times the log of a note's vectors, since the best of many is lucky


class VectorIndex:
    """Holds any number of vectors for each row."""

    def __init__(self) -> None:
        self.mean = np.zeros(0, np.float32)
        self.changes = 0  # since the mean was last worked out
        self._matrix = np.zeros((0, 0), np.float32)
        self._owners = np.zeros(0, int)  # each vector's row, or -1 where a place is free
        self._scales = self._handicaps = np.zeros(0)
        self._places: dict[int, Sequence[int]] = {}
        self._free: list[int] = []
        self._used = 0

    def add(self, row: int, vectors: Sequence[Floats]) -> None:
        if not len(self.mean):
            self.mean = np.zeros(len(vectors[0]), np.float32)
        places = self._places[row] = [self._new_place(len(vectors[0])) for _ in vectors]
        rounded = on_grid(np.array(vectors), _BITS)
        self._matrix[places], self._owners[places] = rounded, row
        self._scales[places] = _inverse_lengths(rounded - self.mean)
        self._handicaps[places] = _HANDICAP * math.log(len(places))
        self.changes += 1

    def fill(self, by_row: Mapping[int, Sequence[Floats]]) -> None:
        """Add all rows to an empty index that has its mean. That is faster than one by one."""
        vectors, counts = list(chain(*by_row.values())), list(map(len, by_row.values()))
        spans = zip(by_row, pairwise(accumulate(counts, initial=0)), strict=True)
        self._places = {row: range(*span) for row, span in spans}
        self._owners, self._used = np.array(list(by_row), int).repeat(counts), len(vectors)
        self._handicaps = np.repeat([_HANDICAP * math.log(count) for count in counts], counts)
        self._matrix = np.empty((self._used, len(self.mean)), np.float32)
        self._scales = np.empty(self._used)
        for start in range(0, self._used, _AT_ONCE):
            part = slice(start, start + _AT_ONCE)
            rounded = self._matrix[part] = on_grid(np.array(vectors[part]), _BITS)
            self._scales[part] = _inverse_lengths(rounded - self.mean)

    def remove(self, row: int) -> None:
        places = self._places.pop(row)
        self._matrix[places], self._owners[places] = 0, -1
        self._free += places

    def cosines(self, queries: Sequence[Floats], size: int) -> Floats:
        """For each of `size` rows, the best cosine between one of its vectors and a query."""
        matrix = self._matrix[: self._used]
        if self.changes > len(self._places) / 8:  # so it costs a few searches over many changes
            total = np.add.reduce(matrix, dtype=float)
            mean = on_grid(total / (self._used - len(self._free) + _PRIOR_NOTES), _BITS)
            self.mean, self.changes = mean.astype(np.float32), 0
            squares = np.einsum("ij,ij->i", matrix, matrix).astype(float)
            about_mean = squares - 2 * matrix.dot(self.mean).astype(float) + mean.dot(mean)
            self._scales[: self._used] = np.maximum(about_mean, 1e-4) ** -0.5
        best = np.full(size + 1, -1.0)  # the last takes the free places
        for query in on_grid(np.array(queries), _BITS) - self.mean:
            products = matrix.dot(query.astype(np.float32)) - query.dot(self.mean)
            cosines = products * self._scales[: self._used] * _inverse_lengths(query)
            np.maximum.at(best, self._owners[: self._used], cosines - self._handicaps[: self._used])
        return best[:size]

    def _new_place(self, width: int) -> int:
        if self._free:
            return self._free.pop()
        if self._used == len(self._owners):
            size = self._used + self._used // 4 + 16
            old, self._matrix = self._matrix, np.empty((size, width), np.float32)
            self._matrix[: len(old)] = old.reshape(-1, width)  # the rest takes no RAM until used
            self._owners = np.resize(self._owners, size)
            self._scales = np.resize(self._scales, size)
            self._handicaps = np.resize(self._handicaps, size)
        self._used += 1
        return self._used - 1


def _inverse_lengths(vectors: Floats) -> Floats:
    lengths: Floats = np.maximum(np.einsum("...i,...i->...", vectors, vectors), 1e-4) ** -0.5
    return lengths
