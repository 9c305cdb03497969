"""Run a round's cells through the workflow, and read each policy's values from the store."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from overwinter.cache.shards import read_results
from overwinter.errors import OverwinterError, unknown
from overwinter.layout import Layout
from overwinter.measures import Result
from overwinter.study.document import Misplaced
from overwinter.study.looks import keep_look, look_of
from overwinter.study.study import Study, load_study
from overwinter.sweep.failures import EDITED, Failures
from overwinter.sweep.study_cells import cells_now

Run = Callable[[Path], None]  # simulates the missing cells of a study file


def measure(path: Path, metric: str, run: Run) -> dict[str, list[float] | str]:
    """By policy, the metric in each cell (NaN where undefined), or else why a cell failed."""
    study = load_study(path)
    now = cells_now(study)
    if now.missing:
        run(path)
        now = cells_now(study)
    keep_look(look_of(load_study(path)))  # loaded again, since the run may have fetched its logs
    results = read_results(Layout().store, set(now.keys))
    _check_measured(study, metric, list(results.values()))
    values: dict[str, list[float]] = defaultdict(list)
    reasons: dict[str, str] = {}
    for place, point in enumerate(study.points):
        policy = str(point.at["policy"])
        rows = range(place * len(study.seeds), (place + 1) * len(study.seeds))
        if failed := [now.names[row] for row in rows if not now.finished[row]]:
            reasons.setdefault(policy, _reason(failed[0], asks_model=bool(point.model_use)))
        else:
            values[policy] += _values(study, metric, [results[now.keys[row]] for row in rows])
    return {**values, **reasons}


def _check_measured(study: Study, metric: str, results: Sequence[Result]) -> None:
    """Check that the cells have the metric, since a user's world need not declare its metrics."""
    known = {name for result in results for name in result.metrics}
    if results and study.description.is_open and metric not in known:
        raise Misplaced(unknown("metric", metric, sorted(known)), "tune", "metric")


def _reason(cell: str, asks_model: bool) -> str:
    """Why a cell failed.

    It raises if the setting may not be the cause, since that would be unfair.
    """
    reason = Failures(Layout().failures).reason(cell)
    if reason is None:
        raise OverwinterError("the workflow left cells of the search undone. Run again to go on.")
    if reason == EDITED or asks_model:  # a server may be down, or the cap on calls reached
        raise OverwinterError(f"the search stopped at a cell: {reason}")
    return reason


def _values(study: Study, metric: str, by_seed: Sequence[Result]) -> list[float]:
    pooled = study.description.pooled.get(metric)
    names = pooled.metrics if pooled else (metric,)
    table = np.array([[result.metrics.get(name) for name in names] for result in by_seed], float)
    values = [pooled.statistic(table)] if pooled else table[:, 0].tolist()
    return [value if math.isfinite(value) else math.nan for value in values]
