"""Play the stream, and record each step."""

import numpy as np

from overwinter.arrays import Floats
from overwinter.worlds.regime.agent import Agent
from overwinter.worlds.regime.rules import Tasks


class Record:
    """Arrays with a row per step."""

    def __init__(self, steps: int) -> None:
        self.action, self.bank, self.stored, self.retrieved = np.zeros((4, steps), dtype=np.int64)
        self.success, self.alarm = np.zeros((2, steps), dtype=bool)
        self.detects = False
        # Of the weight behind the step's scores, the share from episodes of other regimes.
        self.foreign = np.zeros(steps)


def play(agent: Agent, tasks: Tasks, costs: Floats, steps: range, record: Record) -> None:
    policy, memory = agent.policy, agent.memory
    for now in steps:
        choice = agent.choose(now, tasks, now)
        action = choice.greedy if tasks.explored[now] < 0 else int(tasks.explored[now])
        success = bool(tasks.luck[now] < tasks.chances[now, action])

        weights = np.abs(choice.opinion.influence)
        if total := weights.sum():
            record.foreign[now] = (
                weights.dot(tasks.regime[memory.steps] != tasks.regime[now]) / total
            )
        record.retrieved[now] = np.count_nonzero(choice.opinion.votes)
        record.action[now], record.success[now] = action, success
        record.bank[now], record.alarm[now] = policy.bank, bool(policy.alarm)
        record.detects |= policy.alarm is not None

        agent.learn(choice, action, success, success - costs[action])
        record.stored[now] = memory.used
