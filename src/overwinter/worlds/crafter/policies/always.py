from overwinter.worlds.crafter.observation import Observation
from overwinter.worlds.crafter.policy import Adviser


class Always(Adviser):
    """Gives the gate's reminder at every step."""

    def advise(self, seen: Observation) -> str:
        return self.bank.reminder()
