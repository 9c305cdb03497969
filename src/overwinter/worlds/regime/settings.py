"""The parameters of the `regime` world."""

from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Ge, Le

from overwinter.bounds import Count, NonNegative, Positive, Probability, Share


@dataclass(frozen=True)
class Settings:
    """The parameters of the `regime` world.

    Attributes:
        domain: What changes between regimes, and what shows it. "api" changes what each kind of
            task wants, and adds a signature to the embedding. "tool_schema" changes what each
            action does, and the schema shows it. "hidden_transition" does the same, but only
            outcomes show it. "api_and_hidden" has both changes, and the signature.
        kinds, actions: The numbers of kinds of task and actions. More regimes need more actions.
        changed: The share of the kinds, or of the actions, whose rule depends on the regime.
        p_right, p_wrong: The chances of success with the right action, and with any other.
        most_cost: The cost of the dearest action. The reward is the success less the cost.
        dimensions, embedding_noise: The length of an embedding, and its noise.
        signature: The length of the API's mark, and of the schema as the learner sees it. A kind's
            vector has length 1.
        explore, optimism: The chance of a random action, and the score of an untried one.
        neighbours, bandwidth: How many of the nearest episodes vote, and their kernel's width.
        ridge, experience: The ridge penalty, and the episodes of an action at which its ridge model
            counts as much as the vote.
        episode_tokens: The size of an episode, for `retrieved_tokens`.
        window, recovered: The steps of rolling success, and the share of the best success that
            counts as recovered.
        probes: Also measure backward and forward transfer.
        trace: Also record each step's regime, bank, alarm and success.
    """

    domain: Literal["api", "tool_schema", "hidden_transition", "api_and_hidden"] = "api"
    kinds: Annotated[int, Ge(1), Le(1000)] = 8
    actions: Annotated[int, Ge(2), Le(100)] = 5
    changed: Share = 0.75
    p_right: Probability = 0.9
    p_wrong: Probability = 0.1
    most_cost: NonNegative = 0.1

    dimensions: Annotated[int, Ge(2), Le(256)] = 8
    embedding_noise: NonNegative = 0.3
    signature: NonNegative = 0.6

    # The learner and the way of exploring, which all policies share.
    explore: Probability = 0.01
    optimism: float = 0.55
    neighbours: Count = 16
    bandwidth: Positive = 0.4
    ridge: Positive = 1
    experience: Positive = 200

    episode_tokens: Count = 80
    window: Count = 20
    recovered: Share = 0.8

    probes: bool = False
    trace: bool = False

    def __post_init__(self) -> None:
        if self.p_wrong >= self.p_right:
            raise ValueError("`p_right` must be above `p_wrong`")
