"""Pick the entries with the highest scores in a search."""

import math
from collections.abc import Sequence

import numpy as np

from overwinter.arrays import Floats
from overwinter.memory.entry import Entry

_FULL_SORT_ROWS = 128  # beyond this, picking the best rows before sorting them is faster
_ROWS_A_RESULT = 60  # above this, repeated `argmax` is faster than `argpartition`


def highest(entries: Sequence[Entry], scores: Floats, count: int) -> list[Entry]:
    """The `count` entries with the highest scores, highest first. `entries` must not be empty.

    Texts repeat, so their scores tie, and NumPy's order of ties depends on the processor. So among
    tied entries with text, the latest written comes first. Worlds without text draw their vectors
    at random, and are spared the cost of looking for ties.
    """
    if count < 1:
        return []
    has_text = entries[0]._text is not None
    wanted = count + 1 if has_text else count  # the runner-up shows a tie for the last place
    if len(entries) > _FULL_SORT_ROWS and wanted < len(entries):
        rows = _best_of_many(scores, wanted)
    else:
        rows = scores.argsort()[: -wanted - 1 : -1].tolist()
    if has_text:
        rows = _latest_first_if_tied(entries, scores, rows)[:count]
    found = []
    for row in rows:  # Python 3.11 runs this faster than a comprehension
        found.append(entries[row])
    return found


def _best_of_many(scores: Floats, count: int) -> list[int]:
    """The rows of the highest scores, highest first."""
    rows: list[int] = []
    if len(scores) > _ROWS_A_RESULT * count:
        left, last = scores.copy(), math.inf
        while len(rows) <= count and (score := left.item(row := int(left.argmax()))) < last:
            rows.append(row)
            left[row], last = -math.inf, score
    # That stops at a tie, even with the runner-up, so that `argpartition` breaks all ties alike.
    if len(rows) <= count:
        best = scores.argpartition(-count)[-count:]
        rows = best[scores[best].argsort()[::-1]].tolist()
    return rows[:count]


def _latest_first_if_tied(entries: Sequence[Entry], scores: Floats, best: list[int]) -> list[int]:
    if len(set(map(scores.item, best))) == len(best):
        return best
    rows = np.flatnonzero(scores >= scores[best[-1]])
    written_at = np.array([entries[row]._written_at for row in rows.tolist()])
    ordered: list[int] = rows[np.lexsort((written_at, scores[rows]))[::-1]].tolist()
    return ordered
