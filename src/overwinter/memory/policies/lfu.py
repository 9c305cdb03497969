from overwinter.memory.entry import Entry
from overwinter.memory.scored import ScoredPolicy


class Lfu(ScoredPolicy):
    """Evicts what was retrieved least often."""

    def score(self, entry: Entry, now: int) -> float:
        # As in a classical cache, a newcomer is let in. With no uses it would always be the victim.
        return float("inf") if entry.written_at == now else entry.uses
