"""Expand a study's grid into points. A point and a seed make a cell."""

import itertools
import math
from collections.abc import Callable, Mapping, Sequence, Sized
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from overwinter.cache.log_tables import with_tables
from overwinter.cache.outside import with_outside
from overwinter.datasets.dataset import DataSet
from overwinter.errors import OverwinterError
from overwinter.files import canonical
from overwinter.plugins.catalog import Found
from overwinter.plugins.component import Component
from overwinter.plugins.signature import parameters_of
from overwinter.study.document import Document, Misplaced
from overwinter.study.parameters import instantiate, normalise, resolve
from overwinter.study.schema import MOST_CELLS, Grid, Item, StudyFile, Variant, as_item
from overwinter.study.tuning import policy_name
from overwinter.study.validation import Scalar
from overwinter.worlds.description import Description, Estimate, ModelUse
from overwinter.worlds.world import NoSchedule

Coordinates = dict[str, Scalar]

NO_SCHEDULE = "none"

_UNSCHEDULED = Item(type=f"{NoSchedule.__module__}:NoSchedule", name=NO_SCHEDULE)
_SECONDS_A_CALL = 0.3  # low, because many calls repeat and are cached
_SECONDS_UNREAD = 0.5  # a guess, for a cell whose data set is still to be fetched
_CALLS_UNREAD = 3000  # likewise, for a cell that asks a model


@dataclass(frozen=True, eq=False)
class Choice:
    """A world, schedule or policy, with the coordinates that select it."""

    at: Coordinates
    component: Component
    instance: Any

    @cached_property
    def absent_data(self) -> list[DataSet]:
        return [data for data in self.component.data if not data.is_present()]


@dataclass(frozen=True, eq=False)
class Point:
    at: Coordinates
    world: Choice
    schedule: Choice
    policy: Choice
    budget: int
    seconds: float  # a rough cost of each of its cells
    model_use: ModelUse | None

    @property
    def choices(self) -> tuple[Choice, Choice, Choice]:
        return self.world, self.schedule, self.policy

    @property
    def privilege(self) -> str:
        return str(getattr(self.policy.instance, "privilege", None) or "")

    @property
    def absent_data(self) -> list[DataSet]:
        return [data for choice in self.choices for data in choice.absent_data]


def expand(
    document: Document, file: StudyFile, found: Found, description: Description
) -> list[Point]:
    """Points in a fixed order: by policy, schedule and budget, then the further axes by name."""
    grid, folder = file.grid, document.path.parent
    with document.at("grid"):
        _check_size(grid)
        _check_distinct("budget", grid.budget)
        _check_distinct("seed", grid.seed)
    if min(grid.budget) < description.least_budget:
        least = f"{description.least_budget} {description.budget_unit}"
        raise document.error(("grid", "budget"), f"this world needs at least {least}.")

    def listed(
        kind: str, items: Sequence[Item], find: Callable[[str, Path], Found]
    ) -> list[Choice]:
        names, choices = [], []
        for index, item in enumerate(items):
            with document.at("grid", kind, index):
                found = find(item.type, folder)
            names.append(item.name or found.default_name)
            place = ("grid", kind, index)
            choices += _vary(document, grid, kind, found, {}, item, place, {kind: names[-1]})
        with document.at("grid"):
            _check_distinct(kind, names, " Give each a different `name`.")
        return choices

    policies = listed("policy", grid.policy, description.policies.find)
    if not (grid.schedule or description.is_open):
        raise document.error(("grid", "schedule"), "this key is required.")
    schedules = listed("schedule", grid.schedule or [_UNSCHEDULED], description.schedules.find)
    worlds = _worlds(document, file, found)
    with document.at("grid", "schedule"):
        costs = {
            (world, schedule): _estimate(description, world, schedule)
            for world, schedule in itertools.product(worlds, schedules)
        }

    points = []
    for policy, schedule, budget, world in itertools.product(
        policies, schedules, grid.budget, worlds
    ):
        at = policy.at | schedule.at | {"budget": budget} | world.at
        axes = ["policy", "schedule", "budget"]
        ordered = {axis: at[axis] for axis in axes + sorted(at.keys() - axes)}
        try:
            use = description.model_use(world.instance, schedule.instance, policy.instance)
        except ValueError as error:
            raise document.error(("world",), f"{at['policy']}: {error}.") from None
        seconds = _at_budget(costs[world, schedule], policy, budget)
        seconds *= description.slowness(policy.instance)
        seconds += _SECONDS_A_CALL * (use.most_calls or _CALLS_UNREAD) if use else 0
        points.append(Point(ordered, world, schedule, policy, budget, seconds, use))
    return points


def _worlds(document: Document, file: StudyFile, found: Found) -> list[Choice]:
    grid = file.grid
    with document.at("world"):
        for name, value in file.world.params.items():
            normalise(found, name, value, document.path.parent)
    base = file.world.params
    if not grid.world:
        return _vary(document, grid, "world", found, base, Variant(), ("world",), {})
    names, choices = [], []
    for index, variant in enumerate(grid.world):
        names.append(variant.name or _name_from(variant.params))
        place = ("grid", "world", index)
        choices += _vary(document, grid, "world", found, base, variant, place, {"world": names[-1]})
    with document.at("grid"):
        _check_distinct("world", names)
    return choices


def _vary(
    document: Document,
    grid: Grid,
    kind: str,
    found: Found,
    base: Mapping[str, Any],
    item: Variant,
    place: tuple[str | int, ...],
    at: Coordinates,
) -> list[Choice]:
    """One choice for each combination of the axes that set this kind's parameters."""
    folder = document.path.parent
    options = []
    for axis, values in grid.parameter_axes.items():
        owner, _, name = axis.partition(".")
        if owner != kind:
            continue
        try:
            if name in item.params:
                raise OverwinterError(f"this is an axis, so {at[kind]} cannot set `{name}` too.")
            typed = [normalise(found, name, value, folder) for value in values]
            _check_distinct(axis, [canonical(value) for value in typed])
            labels = _labels(values, typed, bool(parameters_of(found.cls)[name].catalog))
            _check_distinct(axis, labels, " Give each a different `name`.")
        except OverwinterError as error:
            raise document.error(("grid", axis), str(error)) from None
        options.append([(axis, name, *pair) for pair in zip(values, labels, strict=True)])

    choices = []
    for combination in itertools.product(*options):
        params = {**base, **item.params, **{name: value for _, name, value, _ in combination}}
        with document.at(*place):
            component = resolve(found, params, folder)
            instance = instantiate(component)
            component = with_outside(with_tables(component, instance))
        labelled = at | {axis: label for axis, _, _, label in combination}
        choices.append(Choice(labelled, component, instance))
    return choices


def _labels(written: list[Any], typed: list[Any], are_classes: bool) -> list[Scalar]:
    """An axis's values as tables show them: all numbers, all true or false, or all text."""
    types = {type(value) for value in typed}
    if types <= {int, float} or types == {bool}:
        return typed
    if are_classes:
        return [class_label(value) for value in written]
    return [as_label(value) for value in written]


def class_label(value: Any) -> str:
    """The label of a class that a parameter names. It is made as a policy's is."""
    item = as_item(value)
    return as_label(item) if item is None else policy_name(item["type"], item.get("name"))


def as_label(value: Any) -> str:
    return value if isinstance(value, str) else canonical(value)


def _name_from(params: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} {as_label(params[name])}" for name in sorted(params)) or "default"


def _estimate(description: Description, world: Choice, schedule: Choice) -> float | Estimate:
    if world.absent_data or schedule.absent_data:
        return _SECONDS_UNREAD
    try:
        return description.estimate_seconds(world.instance, schedule.instance)
    except ValueError as error:
        raise OverwinterError(f"{schedule.at['schedule']}: {error}.") from None


def _at_budget(cost: float | Estimate, policy: Choice, budget: int) -> float:
    if not isinstance(cost, Estimate):
        return cost
    is_unbounded = getattr(policy.instance, "privilege", None) == "no budget"
    return cost.seconds(math.inf if is_unbounded else budget)


def _check_size(grid: Grid) -> None:
    for axis, values in grid.parameter_axes.items():
        if not values:
            raise Misplaced("an axis needs at least one value.", axis)
    axes: list[Sized] = [grid.policy, grid.budget, grid.seed, *grid.parameter_axes.values()]
    cells = math.prod(map(len, axes)) * (len(grid.schedule) or 1) * (len(grid.world) or 1)
    if cells > MOST_CELLS:
        raise Misplaced(f"that makes {cells:,} cells, and the limit is {MOST_CELLS:,}.")


def _check_distinct(axis: str, values: Sequence[Any], advice: str = "") -> None:
    seen = set()
    for index, value in enumerate(values):
        if value in seen:
            raise Misplaced(f"'{value}' is repeated.{advice}", axis, index)
        seen.add(value)
