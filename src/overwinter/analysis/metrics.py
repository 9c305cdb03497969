"""Metrics that no cell gives: those that need all the seeds, and single points of curves."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from overwinter.arrays import Floats
from overwinter.errors import OverwinterError
from overwinter.study.gates import curve_point
from overwinter.worlds.description import Pooled


def metrics_in(runs: pd.DataFrame, axes: Sequence[str], known: Sequence[str]) -> list[str]:
    """The `known` metrics, and then any others in the runs table."""
    found = (str(column) for column in runs if column not in (*axes, "seed", "privilege"))
    return list(dict.fromkeys([*known, *found]))


def with_pooled(
    runs: pd.DataFrame, axes: Sequence[str], metrics: Mapping[str, Pooled]
) -> pd.DataFrame:
    """Add a column of pseudo-values for each pooled metric."""
    columns = {}
    for name, pooled in metrics.items():
        inputs = runs[list(pooled.metrics)].to_numpy(float)
        columns[name] = np.empty(len(runs))
        for rows in runs.groupby(list(axes), dropna=False).indices.values():
            columns[name][rows] = pseudo_values(inputs[rows], pooled.statistic)
    return runs.assign(**columns)


def pseudo_values(by_seed: Floats, statistic: Callable[[Floats], float]) -> Floats:
    """A value per seed, whose mean is the statistic and whose standard error is the jackknife's.

    They are Tukey's, less the correction for bias, so that the figure stays the official one.
    """
    seeds, whole = len(by_seed), statistic(by_seed)
    if seeds == 1:
        return np.array([whole])
    without = np.array([statistic(np.delete(by_seed, seed, axis=0)) for seed in range(seeds)])
    values: Floats = whole + (seeds - 1) * (without.mean() - without)
    return values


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
