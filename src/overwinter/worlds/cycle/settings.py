"""The parameters of the `cycle` world."""

from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Ge, Le

from overwinter.bounds import Count, NonNegative, Probability, Share
from overwinter.streams.dormancy import Dormancy, check_dormancy
from overwinter.worlds.cycle.columns import COLUMNS
from overwinter.worlds.task_record import UsersMetrics

_METRICS = UsersMetrics("overwinter.worlds.cycle.description", COLUMNS)


@dataclass(frozen=True)
class Settings:
    families: Annotated[int, Ge(1), Le(100_000)] = 12
    rules: Annotated[int, Ge(1), Le(100)] = 6  # per family
    needs: Count = 2  # rules per task
    follow_up: Probability = 0.15
    distil: Probability = 0.8

    p_without: Probability = 0.30
    p_with: Probability = 0.95
    p_stale: Probability = 0.05

    skill_tokens: Count = 40
    episode_tokens: Count = 80
    halving_fidelity: Share = 0.6

    top_k: Count = 8
    dimensions: Annotated[int, Ge(2), Le(4096)] = 64
    rule_weight: NonNegative = 0.8  # of a task's rules in its query and its episode
    query_noise: NonNegative = 0.5
    follow_up_cue: NonNegative = 1.2

    label_noise: Probability = 0
    drift: Probability = 0
    clutter: Probability = 0
    kind_noise: Probability = 0
    lesson_after_success: bool = True
    stable_keys: bool = True
    labels: Literal["given", "inferred"] = "given"
    cluster_threshold: Probability = 0.3

    dormancy: Dormancy = 100  # in tasks, or such as `30d`. A longer silence ends in a return.
    return_window: Count = 2
    active_tasks: Count = 12
    active_window: Count = 50

    laws: bool = False
    trace: bool = False
    metrics: Annotated[dict[str, str] | None, _METRICS] = None  # a user's own, by name

    @property
    def gives_new_keys(self) -> bool:
        """Whether one rule's skill can come under several keys."""
        return self.kind_noise > 0 or not self.stable_keys

    def __post_init__(self) -> None:
        check_dormancy(self.dormancy)
        if self.needs > self.rules:
            raise ValueError("a task cannot have more `needs` than its family has `rules`")
        if self.active_tasks > self.active_window:
            raise ValueError("`active_tasks` cannot be more than `active_window`")
        if self.laws and (self.gives_new_keys or not self.lesson_after_success):
            raise ValueError(
                "the `laws` need `kind_noise`, `lesson_after_success` and `stable_keys` "
                "at their defaults"
            )
