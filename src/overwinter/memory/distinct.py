"""For the policies that tell notes apart by their answers."""

from collections.abc import Hashable
from zlib import crc32

from overwinter.arrays import Floats
from overwinter.memory.answers import answer_of
from overwinter.memory.entry import Entry
from overwinter.memory.nearest import highest
from overwinter.memory.store import Store

_WIDENING = 8


def nearest_distinct(store: Store, query: Floats, count: int) -> list[Entry]:
    """The nearest note of each of the `count` nearest answers."""
    if not store:
        return []
    scores, reach = store._scores(query), count
    while True:
        reach *= _WIDENING
        nearest: dict[Hashable, Entry] = {}
        for entry in highest(store._by_row, scores, reach):
            nearest.setdefault(answer_of(entry), entry)
            if len(nearest) == count:
                break
        if len(nearest) == count or reach >= len(store):
            return list(nearest.values())


def checksum(answer: Hashable) -> int:
    """Stands for an answer in counts that last after its note is gone, so no text is kept."""
    return crc32(str(answer).encode(errors="replace"))
