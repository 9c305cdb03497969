"""What studies, plans and figures need to know about a world.

A world's package has a `description` module that holds one of these as `DESCRIPTION`. It stands
apart from the simulation, so that a new label or default figure reruns no cell.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from overwinter.arrays import Floats
from overwinter.models.endpoint import Model
from overwinter.plugins.catalog import Catalog
from overwinter.worlds.embedders import TextsToEmbed
from overwinter.worlds.labels import Labels, Metric
from overwinter.worlds.world import World


@dataclass(frozen=True)
class Pooled:
    """How to compute a metric from all the seeds of a grid point, where no single cell has it."""

    metrics: tuple[str, ...]
    # Takes a row per seed and a column per metric.
    statistic: Callable[[Floats], float]


@dataclass(frozen=True)
class Trial:
    """A case that `overwinter check` puts a policy through, as a study file would give it."""

    schedule: Mapping[str, Any]
    budget: int
    world: Mapping[str, Any] = field(default_factory=dict)


class Estimate(NamedTuple):
    """A cell's rough cost, in a world where every task searches all that memory holds."""

    tasks: int
    seconds_a_task: float  # with memory empty
    seconds_an_entry: float  # what each entry held adds to that
    entries_a_task: float  # how fast memory fills
    entry_tokens: float

    def seconds(self, budget: float) -> float:
        written = self.tasks * self.entries_a_task
        most = min(written, budget / self.entry_tokens)
        held = most * (1 - most / (2 * written)) if written else 0  # the mean, as memory fills
        return self.tasks * (self.seconds_a_task + self.seconds_an_entry * held)


class ModelUse(NamedTuple):
    model: Model
    most_calls: int | None  # in one cell, with no cache. None until its data set is fetched.


@dataclass(frozen=True, kw_only=True)
class Description(Labels):
    simulation: type[World]
    policies: Catalog
    schedules: Catalog
    figures: Mapping[str, Mapping[str, Any]]  # the defaults, as a study file would give them
    # The kind of evidence, such as a simulation or a real model, given a cell's world, schedule and
    # policy.
    evidence: Callable[[Any, Any, Any], str]
    # A cell's rough cost, from its world and schedule. It raises if the two cannot run together.
    estimate_seconds: Callable[[Any, Any], float | Estimate]
    slowness: Callable[[Any], float] = lambda _: 1  # a policy's factor on that cost
    # The language model that a cell asks, from its world, schedule and policy. It raises a
    # ValueError if the cell needs one and none is named.
    model_use: Callable[[Any, Any, Any], ModelUse | None] = lambda *_: None
    # What the world gives a memory policy, given its world and schedule: see `Policy.requires`.
    provides: Callable[[Any, Any], Collection[str]] = lambda *_: ()
    # What the workflow embeds before its cells run, from its world and schedule.
    texts: Callable[[Any, Any], TextsToEmbed | None] = lambda *_: None
    # The name of the log or stretch that a seed stands for, given a schedule and the seed.
    sample_name: Callable[[Any, int], str | None] = lambda *_: None
    # For such a schedule and a seed, the text of each task that is scored, and its time if it has
    # one. They tell which tasks an earlier study has seen.
    tasks: Callable[[Any, int], Sequence[tuple[str, str]]] = lambda *_: ()
    is_one_order: Callable[[Any], bool] = lambda _: False  # a schedule that no seed changes
    least_budget: int = 0
    # Given a schedule and a study's seeds, it raises if they would not be separate samples.
    check_seeds: Callable[[Any, Sequence[int]], None] = lambda *_: None
    pooled: Mapping[str, Pooled] = field(default_factory=dict)  # metrics that need all the seeds
    # Further metrics that a study adds through the world's parameters, given the world.
    more_metrics: Callable[[Any], Mapping[str, Metric]] = lambda _: {}
    metric_prefix: str | None = None  # of further metrics, whose names come from the data
    is_open: bool = False  # its metrics are known only once it has run, and it needs no schedule
    trials: Mapping[str, Trial] = field(default_factory=dict)  # the ordinary case first
    # More checks for `overwinter check`. Each takes a function that makes the policy, and raises on
    # a fault.
    checks: Mapping[str, Callable[[Any], None]] = field(default_factory=dict)
    # The same for a part of the world, by the parameter that takes it.
    part_checks: Mapping[str, Mapping[str, Callable[[Any], None]]] = field(default_factory=dict)
    offline: type[World] | None = None  # runs the trials, if the simulation may need a server
    # For `overwinter explain`: plays a cell again from world, schedule, policy, budget and seed.
    explain: Callable[[Any, Any, Any, int, int], Any] | None = None
