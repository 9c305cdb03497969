"""A round of trials: write it as a study file, run it, and read its values from the store."""

import json
import math
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from overwinter.cache.shards import read_results
from overwinter.cache.studies import recorded_studies
from overwinter.datasets.dataset import DataSet
from overwinter.errors import OverwinterError, unknown
from overwinter.files import canonical, digest, write_atomically
from overwinter.layout import Layout
from overwinter.measures import Result
from overwinter.pipeline.config import read_config
from overwinter.pipeline.recheck import found_changes
from overwinter.plugins.component import Component
from overwinter.plugins.loading import load_module
from overwinter.plugins.signature import parameters_of
from overwinter.study.document import Misplaced
from overwinter.study.looks import keep_look, look_of
from overwinter.study.parameters import shipped_data
from overwinter.study.study import Study, load_study
from overwinter.sweep.failures import EDITED, Failures
from overwinter.sweep.study_cells import cells_now
from overwinter.tuning.held_out import Conditions

Run = Callable[[Path], None]  # simulates the missing cells of a study file


@contextmanager
def trial_study(
    study: Study, conditions: Conditions, parameter: str, trials: Mapping[str, Component]
) -> Iterator[Path]:
    """Write a temporary study file for a round. Its paths are absolute, so it can lie anywhere.

    The trials are its policies. Or they are values of the world's `parameter`, under every policy
    of the study, and a world is then named by its trial, a `#` and a number.
    """
    worlds = [_params(each.component) for each in conditions.worlds]
    policies, settings = trials, {"world": worlds}
    if parameter:
        choices = dict.fromkeys(point.policy for point in study.points)
        policies = {f"policy {n}": choice.component for n, choice in enumerate(choices)}
        others = {canonical(world | {parameter: None}): world for world in worlds}.values()
        settings = {
            name: [world | {parameter: _item(name, part)} for world in others]
            for name, part in trials.items()
        }
    grid: dict[str, Any] = {
        "policy": [_item(name, each) for name, each in policies.items()],
        "world": [
            {"name": f"{name}#{n}", **world}
            for name, listed in settings.items()
            for n, world in enumerate(listed)
        ],
        "schedule": [
            _item(f"schedule {n}", each.component) for n, each in enumerate(conditions.schedules)
        ],
        "budget": study.file.grid.budget,
        "seed": conditions.seeds,
    }
    text = json.dumps({"world": study.world_reference, "grid": grid, "figures": {}})
    path = Layout().work / f"trials-{digest(text)[:16]}.yaml"
    write_atomically(path, text)
    try:
        yield path
    finally:
        path.unlink(missing_ok=True)
        shutil.rmtree(Layout().of(path.stem).work, ignore_errors=True)
        for record in recorded_studies(Layout().store):
            if record.study.name == path.name:
                record.file.unlink(missing_ok=True)


def _item(name: str, component: Component) -> dict[str, Any]:
    reference = f"{component.source}:{component.class_name}"
    return {"type": reference, "name": name, **_params(component)}


def _params(component: Component) -> dict[str, Any]:
    """The parameters that differ from their defaults. Some defaults would fail validation."""
    declared = parameters_of(getattr(load_module(component.source), component.class_name))
    data = {str(each.path): _source(each) for each in component.data}
    params: dict[str, Any] = {name: _item(name, part) for name, part in component.parts.items()}
    for name, value in component.params.items():
        default = declared[name].default
        if name in component.file_params:
            is_list = isinstance(value, list)
            params[name] = [data.get(v, v) for v in value] if is_list else data.get(value, value)
        elif not (type(value) is type(default) and value == default):
            params[name] = value
    return params


def _source(data: DataSet) -> object:
    if shipped_data().get(data.name) == data:
        return f"data:{data.name}"
    return {key: getattr(data, key) for key in ("url", "repository", "commit", "sha256")}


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
