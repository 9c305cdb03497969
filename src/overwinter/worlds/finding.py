"""Find the world that a study names: a built-in one, or a class in a user's file or package."""

import pkgutil
from dataclasses import replace
from importlib import import_module
from numbers import Real
from pathlib import Path
from typing import Any

from overwinter import worlds
from overwinter.errors import OverwinterError, unknown
from overwinter.plugins.catalog import Catalog, Found
from overwinter.worlds.description import Description
from overwinter.worlds.labels import CurveAxes, Metric
from overwinter.worlds.world import World

EVERY_METRIC = "*"  # in a default figure, where the names are known only once cells have run

_WORLDS = Catalog("world", World)


def world_names() -> list[str]:
    return sorted(found.name for found in pkgutil.iter_modules(worlds.__path__) if found.ispkg)


def describe(reference: str, folder: Path = Path()) -> Description:
    return find_world(reference, folder)[1]


def find_world(reference: str, folder: Path) -> tuple[Found, Description]:
    """A built-in name is short for its class, so both kinds of world are found and run alike."""
    name = reference
    if reference in world_names():
        reference = f"{worlds.__name__}.{name}.simulation:{name.capitalize()}"
    elif ":" not in reference and not reference.endswith(".py"):
        raise OverwinterError(unknown("world", name, [*world_names(), "FILE.py:CLASS"]))
    found = _WORLDS.find(reference, folder)
    description = _inherited(found.cls) or _from_attributes(found)
    return replace(found, default_name=name), description


def _inherited(cls: type[World]) -> Description | None:
    """The description of the built-in world that a class derives from, if any.

    It is kept apart from the class, so that changing a label reruns no cell.
    """
    for package, _, module in (base.__module__.rpartition(".") for base in cls.__mro__):
        if module == "simulation" and package.startswith(f"{worlds.__name__}."):
            description: Description = import_module(f"{package}.description").DESCRIPTION
            return replace(description, simulation=cls)
    return None


def _from_attributes(found: Found) -> Description:
    cls: type[World] = found.cls
    _check_attributes(found)
    names = dict.fromkeys([*cls.metric_labels, *cls.lower_is_better])
    curves = {name: CurveAxes(*labels) for name, labels in cls.curve_labels.items()}
    figures: dict[str, Any] = {"metrics": {"type": "metric", "y": [EVERY_METRIC]}}
    figures |= {name: {"type": "curve", "curve": name} for name in curves}
    return Description(
        simulation=cls,
        policies=Catalog("policy", object, home=found.source),
        schedules=Catalog("schedule", object, home=found.source),
        is_open=True,
        budget_unit=cls.budget_unit,
        metrics={
            name: Metric(cls.metric_labels.get(name, name), None, name in cls.lower_is_better)
            for name in names
        },
        curves=curves,
        figures=figures,
        colour_order=(),
        evidence=lambda *_: cls.evidence or f"The world {cls.__name__}",
        estimate_seconds=lambda *_: cls.seconds_per_cell,
    )


def _check_attributes(found: Found) -> None:
    def are_texts(values: Any) -> bool:
        return isinstance(values, list | tuple | set) and all(isinstance(v, str) for v in values)

    cls: Any = found.cls
    metrics, curves, seconds = cls.metric_labels, cls.curve_labels, cls.seconds_per_cell
    forms = {
        "metric_labels = {'name': 'Label'}": isinstance(metrics, dict)
        and are_texts([*metrics, *metrics.values()]),
        "curve_labels = {'name': ('x', 'y')}": isinstance(curves, dict)
        and all(are_texts(pair) and len(pair) == 2 for pair in curves.values()),
        "lower_is_better = ['name']": are_texts(cls.lower_is_better),
        "budget_unit = 'tokens'": isinstance(cls.budget_unit, str),
        "evidence = 'Simulated'": isinstance(cls.evidence, str),
        "seconds_per_cell = 0.5": isinstance(seconds, Real) and 0 < float(seconds) < 1e6,
    }
    for form in (form for form, holds in forms.items() if not holds):
        name = form.partition(" ")[0]
        raise OverwinterError(f"{found.source}: write {cls.__name__}'s `{name}` as in {form}.")
