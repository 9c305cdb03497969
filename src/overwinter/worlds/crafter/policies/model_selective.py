from overwinter.worlds.crafter.policies.model_whole import ModelWhole


class ModelSelective(ModelWhole):
    """A model keeps the bank, and after each edit chooses between a reminder and silence."""

    def show(self, has_edited: bool) -> str:
        return self.kept.reminder() if has_edited else ""

    def most_calls(self, steps: int) -> int:
        return 2 * super().most_calls(steps)
