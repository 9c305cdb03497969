from overwinter.worlds.crafter.observation import Observation
from overwinter.worlds.crafter.policies.model_whole import ModelWhole


class ModelSelective(ModelWhole):
    """A model keeps the bank, and after each edit chooses between a reminder and silence."""

    def after_editing(self, recent: list[Observation]) -> str:
        return self.kept.reminder(recent)

    def between_turns(self) -> str:
        return ""

    def most_calls(self, steps: int) -> int:
        return 2 * super().most_calls(steps)
