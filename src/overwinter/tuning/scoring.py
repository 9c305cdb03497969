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
from overwinter.pipeline.config import read_config
from overwinter.pipeline.recheck import found_changes
from overwinter.study.document import Misplaced
from overwinter.study.looks import keep_look, look_of
from overwinter.study.study import Study, load_study
from overwinter.sweep.failures import EDITED, Failures
from overwinter.sweep.study_cells import cells_now

Run = Callable[[Path], None]  # simulates the missing cells of a study file


def measure(path: Path, axis: str, metric: str, run: Run) -> dict[str, list[float] | str]:
    """By trial, the metric in each cell (NaN where undefined), or else why a cell failed."""
    study = load_study(path)
    # A run checks the stored cells itself.
    while not cells_now(study).missing and found_changes([study], read_config({})):
        study = load_study(path)
    planned = now = cells_now(study)
    if now.missing:
        run(path)
        study = load_study(path)  # the run may have fetched logs, or found a change
        now = cells_now(study)
    keep_look(look_of(study))
    results = read_results(Layout().store, set(now.keys))
    _check_measured(study, metric, list(results.values()))
    values: dict[str, list[float]] = defaultdict(list)
    reasons: dict[str, str] = {}
    for place, point in enumerate(study.points):
        trial = str(point.at[axis]).partition("#")[0]
        rows = range(place * len(study.seeds), (place + 1) * len(study.seeds))
        if failed := [row for row in rows if not now.finished[row]]:
            # Its name has changed if its data set was first read during the run.
            names = now.names[failed[0]], planned.names[failed[0]]
            reasons.setdefault(trial, _reason(names, asks_model=bool(point.model_use)))
        else:
            values[trial] += _values(study, metric, [results[now.keys[row]] for row in rows])
    return {**values, **reasons}


def _check_measured(study: Study, metric: str, results: Sequence[Result]) -> None:
    """Check that the cells have the metric, since a user's world need not declare its metrics."""
    known = {name for result in results for name in result.metrics}
    if results and study.description.is_open and metric not in known:
        raise Misplaced(unknown("metric", metric, sorted(known)), "tune", "metric")


def _reason(names: Sequence[str], asks_model: bool) -> str:
    """Why a cell failed.

    It raises if the setting may not be the cause, since that would be unfair.
    """
    reason = next(filter(None, map(Failures(Layout().failures).reason, names)), None)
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
