"""A benchmark: what the sweep needs in order to simulate a cell, and the checks on its result."""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from numbers import Real
from typing import Any, ClassVar

import numpy as np

from overwinter.errors import OverwinterError
from overwinter.measures import Curve, Result

MOST_POINTS = 100_000
_AXES = ("policy", "schedule", "budget", "seed", "world", "privilege")
_AXIS_PREFIXES = ("policy.", "schedule.", "world.")


class World(ABC):
    """A benchmark. The arguments of `__init__` are the parameters that a study can set.

    Only `simulate` is required. The attributes are optional, and are set on the class.

    Attributes:
        metric_labels: A label for each metric, for figures and tables. If a label contains
            "(share", the metric's intervals are kept within 0 and 1. The default figure shows the
            first four metrics.
        curve_labels: The labels of x and y for each curve. Each of these curves gets a figure.
        lower_is_better: The names of the metrics that are costs.
        budget_unit: What the budget counts, such as "slots".
        evidence: The kind of evidence that the world gives, such as "Simulated".
        seconds_per_cell: A rough cost, which sizes jobs and sets when a cell counts as hung.

    Example:
        >>> class Guessing(World):
        ...     def simulate(self, prepared, policy, budget, seed):
        ...         return {"error": abs(policy.guess(budget) - seed % 7)}
        >>> class Half:
        ...     def guess(self, budget):
        ...         return budget / 2
        >>> Guessing().simulate(None, Half(), budget=10, seed=3)
        {'error': 2.0}
    """

    metric_labels: ClassVar[Mapping[str, str]] = {}
    curve_labels: ClassVar[Mapping[str, tuple[str, str]]] = {}
    lower_is_better: ClassVar[Collection[str]] = ()
    budget_unit: ClassVar[str] = "units"
    evidence: ClassVar[str] = ""
    seconds_per_cell: ClassVar[float] = 0.1

    def prepare(self, schedule: Any, seed: int) -> Any:
        """Draw the tasks and the luck that every policy and budget will meet.

        Args:
            schedule: The cell's schedule, or None if the grid has none.
            seed: The cell's seed.

        Returns:
            What `simulate` gets as `prepared`. By default, that is the schedule.
        """
        return schedule

    @abstractmethod
    def simulate(
        self, prepared: Any, policy: Any, budget: int, seed: int
    ) -> Mapping[str, Any] | Result:
        """Run one cell. The result must depend only on the arguments and the world's parameters.

        Args:
            prepared: What `prepare` returned.
            policy: A fresh instance of the cell's policy.
            budget: The cell's budget.
            seed: The cell's seed.

        Returns:
            The metrics by name, with None for one that is undefined in this cell. A list of
            numbers, or a mapping from x to y, is a curve.
        """


class NoSchedule:
    """The placeholder schedule of a study that names none."""


def as_result(returned: object, world: World) -> Result:
    if isinstance(returned, Result):
        return returned
    try:
        if not (isinstance(returned, Mapping) and returned):
            raise ValueError(f"must return a dictionary of numbers, and returned {returned!r:.60}")
        result = Result({}, {})
        for name, value in returned.items():
            _check_name(name)
            if isinstance(value, Mapping | list | tuple) or np.ndim(value) == 1:
                result.curves[name] = _curve(name, value)
            else:
                result.metrics[name] = _number(name, value)
    except ValueError as error:
        code = type(world).simulate.__code__
        place = f"{code.co_filename}, line {code.co_firstlineno}"
        raise OverwinterError(f"{place}: `simulate` {error}.") from None
    return result


def _check_name(name: object) -> None:
    if not (isinstance(name, str) and name.strip() and name.isprintable()) or "@" in name:
        raise ValueError(f"returned the name {name!r:.60}: give plain text, with no '@'")
    if name in _AXES or name.startswith(_AXIS_PREFIXES):
        raise ValueError(f"returned the name '{name}', which is a column of the grid. Rename it")


def _number(name: str, value: Any) -> float | None:
    if isinstance(value, np.generic | np.ndarray) and value.ndim == 0:
        value = value.item()
    if value is not None and not (isinstance(value, Real) and abs(value) != math.inf):
        raise ValueError(f"returned {value!r:.60} for '{name}': give a finite number, or None")
    return None if value is None or value != value else float(value)


def _curve(name: str, values: Any) -> Curve:
    if len(values) > MOST_POINTS:
        raise ValueError(
            f"returned {len(values):,} points for '{name}'. The limit is {MOST_POINTS:,}"
        )
    curve = Curve([], [], [])
    for x, y in values.items() if isinstance(values, Mapping) else enumerate(values, start=1):
        if (x := _number(name, x)) is not None and (y := _number(name, y)) is not None:
            curve.x.append(x)
            curve.y.append(y)
            curve.n.append(1)
    return curve
