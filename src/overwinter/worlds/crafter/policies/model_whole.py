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
        if not seen.step or seen.step % self.every:
            return self.between_turns()
        recent = self.bank.history[-self.window :]
        self.kept.revise(recent)
        return self.after_editing(recent)

    def after_editing(self, recent: list[Observation]) -> str:
        return self.kept.whole()

    def between_turns(self) -> str:
        return self.kept.whole()

    def most_calls(self, steps: int) -> int:
        return (steps - 1) // self.every
