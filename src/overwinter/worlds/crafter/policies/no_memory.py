from overwinter.worlds.crafter.observation import Observation
from overwinter.worlds.crafter.policy import Adviser


class NoMemory(Adviser):
    """Never speaks, so recent observations get the whole budget."""

    def advise(self, seen: Observation) -> str:
        return ""
