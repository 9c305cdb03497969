"""What the sweep needs from a world in order to simulate a cell."""

from abc import ABC, abstractmethod
from typing import Any

from overwinter.measures import Result


class World(ABC):
    """The arguments of `__init__` are the parameters that a study can set."""

    @abstractmethod
    def prepare(self, schedule: Any, seed: int) -> Any:
        """Draw the tasks and the luck. Every policy and budget then meets the same ones."""

    @abstractmethod
    def simulate(self, prepared: Any, policy: Any, budget: int, seed: int) -> Result:
        """Run one cell. It must leave `prepared` as it was."""
