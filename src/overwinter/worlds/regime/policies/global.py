# ruff: noqa: N999 (a policy's file has its public name, which here is a keyword)
from overwinter.worlds.regime.policy import BanditPolicy, Feedback, Situation


class Global(BanditPolicy):
    """One memory for all regimes, as large as the budget allows. The oldest episode goes."""

    def learn(self, situation: Situation, feedback: Feedback) -> None:
        if self.memory.excess:
            self.memory.drop(0)
