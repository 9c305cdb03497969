"""Single points of curves, as metrics that a gate can test."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

from overwinter.errors import OverwinterError
from overwinter.study.gates import curve_point


def with_curve_points(
    runs: pd.DataFrame, axes: Sequence[str], curves: Path, metrics: Iterable[str]
) -> pd.DataFrame:
    """Add a column for each metric such as `retention@100`: null where a cell has no such point."""
    keys = [*axes, "seed"]
    for metric in metrics:
        if point := curve_point(metric):
            wanted = [("curve", "==", point[0]), ("x", "==", point[1])]
            values = pd.read_parquet(curves, columns=[*keys, "y"], filters=wanted)
            if values.empty:
                _refuse_unless_empty(curves, metric, *point)
            runs = runs.merge(values.rename(columns={"y": metric}), on=keys, how="left")
    return runs


def _refuse_unless_empty(curves: Path, metric: str, curve: str, x: float) -> None:
    xs = pd.read_parquet(curves, columns=["x"], filters=[("curve", "==", curve)])["x"].unique()
    if len(xs):
        nearest = min(xs, key=lambda each: abs(each - x))
        raise OverwinterError(
            f"a gate tests {metric}, but no cell has a point there. "
            f"Did you mean '{curve}@{nearest:g}'?"
        )
