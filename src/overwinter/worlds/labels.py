"""What tables and figures call the things that a world measures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

_SHARE = "(share"  # in a label, it marks a value that lies between 0 and 1


@dataclass(frozen=True)
class Metric:
    label: str  # for an axis, with its unit
    switch: str | None = None  # a parameter of the world that must be on for it to be measured
    lower_is_better: bool = False

    @property
    def is_share(self) -> bool:
        return _SHARE in self.label


Cost = partial(Metric, lower_is_better=True)


@dataclass(frozen=True)
class CurveAxes:
    x: str
    y: str
    log_x: bool = False
    switch: str | None = None

    @property
    def is_share(self) -> bool:
        return _SHARE in self.y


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
