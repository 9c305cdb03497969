"""Means over seeds, with their intervals."""

from collections.abc import Sequence

import pandas as pd

from overwinter.analysis.statistics import half_width


def is_measured_time(metric: str) -> bool:
    """Such a metric differs from run to run, so it stays out of committed files."""
    return metric.endswith("_seconds")


def across_seeds(rows: pd.DataFrame, keys: Sequence[str], value: str) -> pd.DataFrame:
    """Per group, in order of appearance: n, mean, se, ci_low, ci_high. Nulls are not counted."""
    groups = rows.groupby(list(keys), sort=False, dropna=False)[value]
    table = groups.agg(n="count", mean="mean", se="sem").reset_index()
    reach = half_width(table["se"].to_numpy(float), table["n"].to_numpy(float))
    return table.assign(ci_low=table["mean"] - reach, ci_high=table["mean"] + reach)


def summarise(runs: pd.DataFrame, axes: Sequence[str], metrics: Sequence[str]) -> pd.DataFrame:
    """A row per grid point and metric."""
    keys = [*axes, "privilege"]
    long = runs.melt(keys, list(metrics), var_name="metric", ignore_index=False)
    table = across_seeds(long.sort_index(kind="stable"), [*keys, "metric"], "value")
    return table[[*axes, "metric", "n", "mean", "se", "ci_low", "ci_high", "privilege"]]


def as_csv(table: pd.DataFrame, float_format: str | None = None) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    safe = table.copy()
    for column in table.select_dtypes(exclude=["number", "bool"]):
        safe[column] = table[column].str.replace(r"^(?=[=+\-@\t\r])", "'", regex=True)
    return safe.to_csv(index=False, float_format=float_format, lineterminator="\n")
