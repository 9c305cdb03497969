"""What a cell reports: metrics and curves."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Curve(NamedTuple):
    """Points, each with the number of observations `n` that its `y` is the mean of."""

    x: list[float]
    y: list[float]
    n: list[int]


@dataclass(frozen=True)
class Result:
    """One cell's metrics and curves. A metric that is undefined for the cell is None."""

    metrics: dict[str, float | None]
    curves: dict[str, Curve]

    def __or__(self, other: "Result") -> "Result":
        return Result(self.metrics | other.metrics, self.curves | other.curves)


def mean_or_none(values: NDArray[Any]) -> float | None:
    return float(values.mean()) if values.size else None


def mean_by(x: NDArray[Any], y: NDArray[Any]) -> Curve:
    """The mean of `y` at each distinct `x`."""
    # Small integers that are not negative can be counted directly, with no sorting.
    if x.dtype.kind == "i" and len(x) and 0 <= x.min() <= x.max() <= 4 * len(x):
        counts = np.bincount(x)
        levels = counts.nonzero()[0]
        counts, totals = counts[levels], np.bincount(x, weights=y)[levels]
    else:
        levels, level_of, counts = np.unique(x, return_inverse=True, return_counts=True)
        totals = np.bincount(level_of, weights=y, minlength=len(levels))
    return Curve(levels.astype(float).tolist(), (totals / counts).tolist(), counts.tolist())


def is_measured_time(metric: str) -> bool:
    """Whether a metric is a measured time. Those vary by run, so they are never committed."""
    return metric.endswith("_seconds")
