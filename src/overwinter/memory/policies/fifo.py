from overwinter.memory.entry import Entry
from overwinter.memory.scored import ScoredPolicy


class Fifo(ScoredPolicy):
    """Evicts what was written first."""

    def score(self, entry: Entry, now: int) -> float:
        return entry.written_at
