"""Stored means, by the coordinates and the metric of their row."""

import io
from collections.abc import Mapping
from typing import Any

import pandas as pd

from overwinter.analysis.summary import as_csv

Means = dict[str, dict[Any, Any]]


def by_row(summary: str) -> Means:
    """From the text of summary.csv."""
    table = pd.read_csv(io.StringIO(summary), dtype=str, keep_default_na=False)
    keys = list(table.columns[: list(table).index("metric") + 1])
    figures = table.drop(columns=[*keys, "privilege"]).replace("", "nan").astype(float)
    figures["metric"] = table["metric"]
    return dict(zip(table[keys].agg(" ".join, axis=1), figures.to_dict("records"), strict=True))


def compared_means(verdict: Mapping[str, Any]) -> Means:
    """Those that a verdict's comparisons hold: of each policy, and of a rival that is a policy."""
    columns, rows = [*verdict["grid"], "metric", "mean", "privilege"], []
    for row in verdict["comparisons"]:
        if row["mean"] is not None and ", less the same at " not in row["claim"]:
            rows.append(row)
            if row["versus"] in verdict["grid"]["policy"]:
                rows.append(row | {"policy": row["versus"], "mean": row["versus_mean"]})
    return by_row(as_csv(pd.DataFrame(rows, columns=columns), "%.10g")) if rows else {}
