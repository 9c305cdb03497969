"""The range that a metric can take, so that no interval shows an impossible one."""

import math
from typing import NamedTuple

from overwinter.worlds.labels import CurveAxes, Labels, Metric


class Limits(NamedTuple):
    low: float = -math.inf
    high: float = math.inf

    def minus(self, other: "Limits") -> "Limits":
        return Limits(self.low - other.high, self.high - other.low)


ANY, SHARE = Limits(), Limits(0.0, 1.0)


def limits_of(measure: Metric | CurveAxes) -> Limits:
    return SHARE if measure.is_share else ANY


def shares_of(description: Labels) -> set[str]:
    """The metrics that are shares, and the curves that are, each with the `@` of its points."""
    metrics = {name for name, metric in description.metrics.items() if metric.is_share}
    return metrics | {f"{name}@" for name, curve in description.curves.items() if curve.is_share}
