from dataclasses import dataclass

from overwinter.memory.entry import Entry
from overwinter.memory.policies.helped_lru import HelpedLru
from overwinter.memory.priorities import Priority


@dataclass
class HelpedLfu(HelpedLru):
    """Evicts what helped least often, and on a tie what helped longest ago."""

    per_token: bool = False  # on: weigh the count against the entry's size

    def priority(self, entry: Entry, uses: int, now: int) -> Priority:
        return uses / entry.tokens if self.per_token else uses, now
