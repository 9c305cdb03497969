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


def play(
    agent: Agent, tasks: Tasks, costs: Floats, steps: range, record: Record, traces_weight: bool
) -> None:
    """Run some steps, and fill in `record`. Its `foreign` is filled only with `traces_weight`."""
    policy, memory = agent.policy, agent.memory
    for now in steps:
        choice = agent.choose(now, tasks, now)
        explored = tasks.explored.item(now)
        action = choice.greedy if explored < 0 else explored
        success = tasks.luck.item(now) < tasks.chances.item(now, action)

        if traces_weight and (total := (weights := np.abs(choice.opinion.influence)).sum()):
            is_foreign = tasks.regime[memory.steps] != tasks.regime[now]
            record.foreign[now] = weights.dot(is_foreign) / total
        record.retrieved[now] = np.count_nonzero(choice.opinion.votes)
        record.action[now], record.success[now] = action, success
        record.bank[now], record.alarm[now] = policy.bank, bool(policy.alarm)
        record.detects |= policy.alarm is not None

        agent.learn(choice, action, success, success - costs.item(action))
        record.stored[now] = memory.used
