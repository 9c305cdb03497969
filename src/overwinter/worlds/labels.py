"""What tables and figures call the things that a world measures."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

_SHARE = "(share"  # in a label, it marks a value that lies between 0 and 1


class Limits(NamedTuple):
    """The range that a metric can take, so that no interval shows an impossible one."""

    low: float = -math.inf
    high: float = math.inf

    def minus(self, other: "Limits") -> "Limits":
        return Limits(self.low - other.high, self.high - other.low)


ANY, SHARE = Limits(), Limits(0.0, 1.0)


@dataclass(frozen=True)
class Metric:
    label: str  # for an axis, with its unit
    switch: str | None = None  # a parameter of the world that must be on for it to be measured
    lower_is_better: bool = False

    @property
    def limits(self) -> Limits:
        return SHARE if _SHARE in self.label else ANY


Cost = partial(Metric, lower_is_better=True)


@dataclass(frozen=True)
class CurveAxes:
    x: str
    y: str
    log_x: bool = False
    switch: str | None = None

    @property
    def limits(self) -> Limits:
        return SHARE if _SHARE in self.y else ANY


@dataclass(frozen=True, kw_only=True)
class Labels:
    budget_unit: str
    metrics: Mapping[str, Metric]
    curves: Mapping[str, CurveAxes]
    colour_order: Sequence[str]  # policies that keep a colour; the first get the most distinct
    axis_labels: Mapping[str, str] = field(default_factory=dict)  # with units, by grid axis
    # A study fills in these two: its policies that are not built in, and the log of each seed.
    own_policies: Sequence[str] = ()
    seed_names: Mapping[int, str] = field(default_factory=dict)

    @property
    def shares(self) -> set[str]:
        """The metrics that are shares, and the curves that are, each with the `@` of its points."""
        metrics = {name for name, metric in self.metrics.items() if metric.limits == SHARE}
        return metrics | {f"{name}@" for name, c in self.curves.items() if c.limits == SHARE}
