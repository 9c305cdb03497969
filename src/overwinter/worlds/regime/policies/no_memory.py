from overwinter.worlds.regime.policy import BanditPolicy, Feedback, Situation


class NoMemory(BanditPolicy):
    """Keeps nothing, and so guesses."""

    def learn(self, situation: Situation, feedback: Feedback) -> None:
        self.memory.drop(0)
