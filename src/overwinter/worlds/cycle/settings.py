"""The parameters of the `cycle` world, and the columns that a user's metrics get."""

from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Ge, Le

from overwinter.bounds import Count, NonNegative, Probability, Share
from overwinter.streams.silence import Dormancy, check_dormancy
from overwinter.worlds.task_record import UsersMetrics

# docs/reference/worlds.md describes them.
COLUMNS: dict[str, type] = {
    "time": int,
    "day": float,
    "family": object,
    "silence": int,
    "is_return": bool,
    "just_back": bool,
    "active": bool,
    "quality": float,
    "found_all": bool,
    "calls": int,
    "context_tokens": int,
    "held_tokens": int,
}

_METRICS = UsersMetrics("overwinter.worlds.cycle.description", COLUMNS)


@dataclass(frozen=True)
class Settings:
    """The parameters of the `cycle` world.

    Attributes:
        families: How many there are. A log brings its own.
        rules, needs: The rules of each family, and how many of them a task needs.
        follow_up: The chance that a task also needs the episode of one of the last three tasks.
        distil: The chance that a fresh skill is offered for a needed rule whose entry was absent,
            shrunken or stale.
        p_without, p_with, p_stale: The chance that a need is met when its entry is not shown, is
            shown, or is shown but out of date. A shrunken entry gives
            `p_without + (p_with - p_without) * fidelity`.
        skill_tokens, episode_tokens: The sizes of entries.
        halving_fidelity: The factor by which halving an entry lowers its fidelity.
        top_k: The most entries in a context.
        dimensions: The length of the vectors.
        rule_weight, query_noise, follow_up_cue: The weights in a query of its rules, of its own
            noise, and of the task that it follows up. `geometry.py` has the formulas.
        label_noise: The chance that a task's label is a random family's.
        drift: The chance that each rule has changed when its family returns.
        clutter: The chance that a task also offers a skill that is never needed.
        kind_noise: The chance that an entry is given the wrong kind, and so a key of its own.
        lesson_after_success: If false, only an unmet need offers a skill.
        stable_keys: If false, a relearned skill has a new key. The newest copy shown counts.
        labels: "given", or "inferred" by clustering the queries as they come.
        cluster_threshold: The cosine to the nearest cluster below which a query starts a new one.
            The default was the best of 0.25 to 0.5 on tuning seeds.
        dormancy: A longer silence ends in a return. It is in tasks, or a time such as `30d`.
        return_window: How many of a family's tasks, from a return, count as just back.
        active_tasks, active_window: A family is active if it had so many of the latest so many.
        laws: Also measure what `laws.py` predicts.
        trace: Also record every task's family and store.
        metrics: Your own metrics, each as `name: file.py:function`.
    """

    families: Annotated[int, Ge(1), Le(100_000)] = 12
    rules: Annotated[int, Ge(1), Le(100)] = 6
    needs: Count = 2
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
    rule_weight: NonNegative = 0.8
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

    dormancy: Dormancy = 100
    return_window: Count = 2
    active_tasks: Count = 12
    active_window: Count = 50

    laws: bool = False
    trace: bool = False
    metrics: Annotated[dict[str, str] | None, _METRICS] = None

    @property
    def gives_new_keys(self) -> bool:
        """Whether one rule's skill can come under several keys."""
        return self.kind_noise > 0 or not self.stable_keys

    def chance(self, fidelity: float) -> float:
        """The chance that a need is met when its entry is shown, and is up to date."""
        return self.p_without + (self.p_with - self.p_without) * fidelity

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
