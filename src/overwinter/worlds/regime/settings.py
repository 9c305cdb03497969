"""The parameters of the `regime` world."""

from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Ge, Le

from overwinter.bounds import Count, NonNegative, Positive, Probability, Share


@dataclass(frozen=True)
class Settings:
    domain: Literal["api", "tool_schema", "hidden_transition", "api_and_hidden"] = "api"
    kinds: Annotated[int, Ge(1), Le(1000)] = 8  # of task
    actions: Annotated[int, Ge(2), Le(100)] = 5
    changed: Share = 0.75  # of the kinds, or of the actions, whose rule depends on the regime
    p_right: Probability = 0.9
    p_wrong: Probability = 0.1
    most_cost: NonNegative = 0.1  # of an action; the reward is the success less the cost

    dimensions: Annotated[int, Ge(2), Le(256)] = 8
    embedding_noise: NonNegative = 0.3
    signature: NonNegative = 0.6  # the length of a regime's visible mark; a kind's is 1

    # The learner and the way of exploring, which all policies share.
    explore: Probability = 0.01
    optimism: float = 0.55  # the reward expected of an untried action
    neighbours: Count = 16
    bandwidth: Positive = 0.4
    ridge: Positive = 1
    experience: Positive = 200  # episodes of an action at which its ridge model has half the say

    episode_tokens: Count = 80
    window: Count = 20  # steps, for rolling success and for early success
    recovered: Share = 0.8  # of the best action's chance of success

    probes: bool = False
    trace: bool = False

    def __post_init__(self) -> None:
        if self.p_wrong >= self.p_right:
            raise ValueError("`p_right` must be above `p_wrong`")
