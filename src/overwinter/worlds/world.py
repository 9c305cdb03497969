"""A benchmark: what the sweep needs in order to simulate a cell."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from typing import Any, ClassVar

from overwinter.measures import Result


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
