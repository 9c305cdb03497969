from dataclasses import dataclass

from overwinter.bounds import Share
from overwinter.worlds.crafter.observation import Observation
from overwinter.worlds.crafter.policy import Adviser


@dataclass
class Random(Adviser):
    """A control, which gives the same reminder as `gated` at random steps."""

    rate: Share = 0.048  # the default gate's, with the capable agent on the tuning seeds

    def advise(self, seen: Observation) -> str:
        return self.bank.reminder() if self.rng.random() < self.rate else ""
