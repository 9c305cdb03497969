"""A round of trials as a study file, which lies among the work files for as long as it runs."""

import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from overwinter.cache.studies import recorded_studies
from overwinter.datasets.dataset import DataSet
from overwinter.files import canonical, digest, write_atomically
from overwinter.layout import Layout
from overwinter.plugins.component import Component
from overwinter.plugins.loading import load_module
from overwinter.plugins.signature import parameters_of
from overwinter.study.data import shipped_data
from overwinter.study.study import Study
from overwinter.tuning.held_out import Conditions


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
