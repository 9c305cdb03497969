from dataclasses import dataclass

from overwinter.bounds import Count
from overwinter.worlds.crafter.banks.model_kept import ModelBank
from overwinter.worlds.crafter.observation import Observation
from overwinter.worlds.crafter.policy import Adviser


@dataclass
class ModelWhole(Adviser):
    """A model keeps the bank, and all of it is shown at every step."""

    every: Count = 6  # steps between the keeper's turns
    window: Count = 8  # the steps that it sees

    def start(self) -> None:
        self.kept = ModelBank(self.model)

    def advise(self, seen: Observation) -> str:
        is_turn = seen.step > 0 and seen.step % self.every == 0
        if is_turn:
            self.kept.revise(self.bank.history[-self.window :])
        return self.show(is_turn)

    def show(self, has_edited: bool) -> str:
        return self.kept.whole()

    def most_calls(self, steps: int) -> int:
        return (steps - 1) // self.every
