"""The interface of this world's schedules."""

from abc import ABC, abstractmethod

from overwinter.arrays import Floats


class Course(ABC):
    """Where the context goes, before any noise."""

    @abstractmethod
    def bases(self, topics: Floats) -> Floats:
        """A row per step, given a row per topic."""

    @abstractmethod
    def steps(self, topics: int) -> int:
        """How many rows that makes."""
