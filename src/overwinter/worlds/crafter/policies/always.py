from overwinter.worlds.crafter.observation import Observation
from overwinter.worlds.crafter.policy import Adviser


class Always(Adviser):
    """Gives the same reminder as `gated`, but at every step."""

    def advise(self, seen: Observation) -> str:
        return self.bank.reminder()
