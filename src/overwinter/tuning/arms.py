"""The policies and parts of the world to tune, each with its space checked against its class."""

import itertools
import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from overwinter.errors import OverwinterError, unknown
from overwinter.files import canonical
from overwinter.plugins.catalog import Catalog, Found
from overwinter.plugins.component import Component
from overwinter.plugins.signature import parameters_of
from overwinter.study.document import Document, Misplaced, read_value
from overwinter.study.parameters import instantiate, normalise, resolve
from overwinter.study.schema import Item, Tune
from overwinter.study.study import Study
from overwinter.study.tuning import Range, policy_name
from overwinter.study.validation import validate

Setting = dict[str, Any]  # parameters, as a study file gives them
Place = tuple[str, str, int]  # in the study file: the section, its key, and the position there
POLICIES = ("grid", "policy")


@dataclass(frozen=True)
class Interval:
    low: float
    high: float
    log: bool
    is_whole: bool


Dimension = list[Any] | Interval


@dataclass(frozen=True, eq=False)
class Arm:
    name: str
    item: Item
    found: Found
    folder: Path
    space: dict[str, Dimension]
    axes: dict[str, list[Any]]  # its parameters that the grid varies
    place: Place

    @property
    def parameter(self) -> str:
        """The world's parameter that takes it, or nothing for a policy."""
        return "" if self.place[:2] == POLICIES else self.place[1].removeprefix("world.")

    @property
    def defaults(self) -> Setting:
        """The policy's setting in the grid, without defaults that a study file cannot express."""
        declared, setting = parameters_of(self.found.cls), {}
        for name in self.space:
            with suppress(TypeError, OverwinterError):
                value = read_value(json.dumps(self.item.params.get(name, declared[name].default)))
                normalise(self.found, name, value, self.folder)
                setting[name] = value
        return setting

    def components(self, setting: Setting) -> list[Component]:
        """Build the policy for each combination of the axes.

        It raises if the setting is refused.
        """
        components = []
        for values in itertools.product(*self.axes.values()):
            params = self.item.params | dict(zip(self.axes, values, strict=True)) | setting
            components.append(resolve(self.found, params, self.folder))
            instantiate(components[-1])
        return components


def arms_of(document: Document, study: Study, tune: Tune) -> list[Arm]:
    items = {policy_name(each[0].type, each[0].name): each for each in _tunable(study)}
    policy_axes = {
        axis.removeprefix("policy."): values
        for axis, values in study.file.grid.parameter_axes.items()
        if axis.startswith("policy.")
    }
    folder, arms = study.path.parent, []
    for name, space in tune.spaces.items():
        with document.at("tune", "spaces", name):
            if name not in items:
                raise OverwinterError(unknown("policy of the grid", name, items))
            if study.file.tuned.get(name):
                raise OverwinterError(
                    f"{name} is tuned already, so a second search would give it more trials than "
                    "its record says. Tune the study that it came from."
                )
            item, catalog, place = items[name]
            found = catalog.find(item.type, folder)
            axes = policy_axes if place[:2] == POLICIES else {}
            dimensions = {
                parameter: _dimension(found, parameter, values, folder, axes)
                for parameter, values in space.items()
            }
        arms.append(Arm(name, item, found, folder, dimensions, axes, place))
    return arms


def _tunable(study: Study) -> Iterator[tuple[Item, Catalog, Place]]:
    """The classes that the world's parameters name, and then the policies."""
    file = study.file
    for name, parameter in parameters_of(study.description.simulation).items():
        axis = file.grid.parameter_axes.get(f"world.{name}")
        where = ("grid", f"world.{name}") if axis else ("world", name)
        for position, value in enumerate(axis or [file.world.params.get(name)]):
            if parameter.catalog and value is not None:
                item = validate(Item, {"type": value} if isinstance(value, str) else value)
                yield item, parameter.catalog, (*where, position)
    for position, item in enumerate(file.grid.policy):
        yield item, study.description.policies, (*POLICIES, position)


def _dimension(
    found: Found, name: str, values: list[Any] | Range, folder: Path, axes: Mapping[str, Any]
) -> Dimension:
    if name in axes:
        raise Misplaced(f"`policy.{name}` is an axis of the grid, so it cannot be tuned.", name)
    if isinstance(values, list):
        typed = [canonical(normalise(found, name, value, folder)) for value in values]
        for index, value in enumerate(values):
            if typed[index] in typed[:index]:
                raise Misplaced(f"'{value}' is repeated.", name, index)
        return values
    ends = [read_value(repr(end)) for end in (values.low, values.high)]
    for end in ends:
        normalise(found, name, end, folder)
    parameter = parameters_of(found.cls)[name]
    if Any in parameter.types:
        is_whole = all(isinstance(each, int) for each in (*ends, parameter.default))
    else:
        is_whole = float not in parameter.types
    return Interval(ends[0], ends[1], values.log, is_whole)
