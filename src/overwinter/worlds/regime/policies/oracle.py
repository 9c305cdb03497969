from collections.abc import Sequence

from overwinter.worlds.regime.banks import trim_fullest
from overwinter.worlds.regime.policy import BanditPolicy, Feedback, Recall, Situation


class Oracle(BanditPolicy):
    """A bank per true regime."""

    privilege = "truth"

    def recall(self, situation: Situation) -> Sequence[Recall]:
        assert situation.regime is not None
        self.bank = situation.regime
        return [Recall((self.memory.banks == self.bank).astype(float))]

    def learn(self, situation: Situation, feedback: Feedback) -> None:
        self.memory.assign(-1, self.bank)
        trim_fullest(self.memory)
