import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from overwinter.bounds import Positive
from overwinter.memory.entry import Entry
from overwinter.memory.policies.helped_lru import HelpedLru
from overwinter.memory.policy import Outcome
from overwinter.memory.priorities import Priority


@dataclass
class ForgettingCurve(HelpedLru):
    """Evicts the lowest strength: its uses, halved for each `half_life` since the last of them."""

    half_life: Positive = 30
    clock: Literal["days", "tasks"] = "days"
    use: Literal["shown", "helped"] = "shown"

    requires = ()

    def used(self, outcome: Outcome) -> Sequence[Entry]:
        return outcome.context if self.use == "shown" else super().used(outcome)

    def priority(self, entry: Entry, uses: int, now: int) -> Priority:
        """The log of the strength, without the future decay, which is the same for all entries."""
        time = self.memory.day(now) if self.clock == "days" else now
        return (math.log2(uses) + time / self.half_life,)
