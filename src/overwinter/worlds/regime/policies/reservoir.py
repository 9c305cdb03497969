from overwinter.worlds.regime.policy import BanditPolicy, Feedback, Situation


class Reservoir(BanditPolicy):
    """Keeps a uniform sample of the whole stream (Vitter's Algorithm R)."""

    def learn(self, situation: Situation, feedback: Feedback) -> None:
        if self.memory.excess:
            place = int(self.rng.integers(situation.now + 1))
            self.memory.drop(min(place, self.memory.budget))
