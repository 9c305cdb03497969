from dataclasses import dataclass

from overwinter.bounds import Count, Probability
from overwinter.memory.policies.lru import Lru
from overwinter.memory.policy import Outcome, Task


@dataclass
class ScoreDecay(Lru):
    """An idle entry's score decays, and it survives each sweep with the matching probability.

    The score falls by the factor `survival` per `period` idle tasks. Between sweeps, the idlest
    entry makes room. This is our reading of the baseline that NicheMem calls "EMO" and does not
    define.
    """

    survival: Probability = 0.6
    period: Count = 25

    def learn(self, task: Task, outcome: Outcome) -> None:
        if task.now % self.period == 0:
            for entry, luck in zip(self.store, self.rng.random(len(self.store)), strict=True):
                # Earlier sweeps have already charged for any longer idleness.
                idle = min(task.now - entry.used_at, self.period)
                if luck >= self.survival ** (idle / self.period):
                    self.memory.drop(entry)
        super().learn(task, outcome)
