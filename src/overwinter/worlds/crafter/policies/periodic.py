from dataclasses import dataclass

from overwinter.bounds import Share
from overwinter.worlds.crafter.observation import Observation
from overwinter.worlds.crafter.policy import Adviser


@dataclass
class Periodic(Adviser):
    """A control, which gives the same reminder as `gated` at even intervals."""

    rate: Share = 0.048  # the default gate's, with the capable agent on the tuning seeds

    def start(self) -> None:
        self._owed = self.rng.random()  # a random phase, or short episodes would get too few

    def advise(self, seen: Observation) -> str:
        due, self._owed = divmod(self._owed + self.rate, 1)
        return self.bank.reminder() if due else ""
