from overwinter.worlds.crafter.observation import Observation
from overwinter.worlds.crafter.policy import Adviser


class FullContext(Adviser):
    """Shows the whole rule-kept bank at every step."""

    def advise(self, seen: Observation) -> str:
        return self.bank.whole()
