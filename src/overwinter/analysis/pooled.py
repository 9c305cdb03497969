"""Turn metrics that need all the seeds into a value per seed, for summaries, gates and figures."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd

from overwinter.arrays import Floats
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
