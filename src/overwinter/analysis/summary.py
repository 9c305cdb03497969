"""Means over seeds with their intervals, and the metrics that no single cell gives."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from overwinter.analysis.statistics import half_width
from overwinter.arrays import Floats
from overwinter.errors import OverwinterError
from overwinter.study.gates import curve_point
from overwinter.worlds.description import Pooled
from overwinter.worlds.labels import ANY, SHARE, Limits


def across_seeds(
    rows: pd.DataFrame, keys: Sequence[str], value: str, limits: Limits = ANY
) -> pd.DataFrame:
    """Per group, in order of appearance: n, mean, se, ci_low, ci_high. Nulls are not counted."""
    groups = rows.groupby(list(keys), sort=False, dropna=False)[value]
    table = groups.agg(n="count", mean="mean", se="sem").reset_index()
    reach = half_width(table["se"].to_numpy(float), table["n"].to_numpy(float))
    low, high = table["mean"] - reach, table["mean"] + reach
    return table.assign(ci_low=low.clip(*limits), ci_high=high.clip(*limits))


def error_bars(table: pd.DataFrame) -> Floats:
    """How far each interval of `across_seeds` reaches below its mean, and how far above."""
    reaches = [table["mean"] - table["ci_low"], table["ci_high"] - table["mean"]]
    return np.array(reaches, dtype=float).clip(min=0)


def summarise(
    runs: pd.DataFrame, axes: Sequence[str], metrics: Sequence[str], shares: Collection[str] = ()
) -> pd.DataFrame:
    """A row per grid point and metric."""
    keys = [*axes, "privilege"]
    long = runs.melt(keys, list(metrics), var_name="@metric", value_name="@", ignore_index=False)
    long = long.rename(columns={"@metric": "metric", "@": "value"})  # a world may use these names
    table = across_seeds(long.sort_index(kind="stable"), [*keys, "metric"], "value")
    for end in ("ci_low", "ci_high"):
        table[end] = table[end].mask(table["metric"].isin(shares), table[end].clip(*SHARE))
    return table[[*axes, "metric", "n", "mean", "se", "ci_low", "ci_high", "privilege"]]


def as_csv(table: pd.DataFrame, float_format: str | None = None) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    safe = table.copy()
    for column in table.select_dtypes(exclude=["number", "bool"]):
        safe[column] = table[column].str.replace(r"^(?=[=+\-@\t\r])", "'", regex=True)
    return safe.to_csv(index=False, float_format=float_format, lineterminator="\n")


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
