"""A choice that advice can make, and a figure that is measured for one."""

from typing import NamedTuple


class Option(NamedTuple):
    policy: str
    budget: int

    def __str__(self) -> str:
        return f"{self.policy} with {self.budget:,} tokens"


class Estimate(NamedTuple):
    """With its 95% interval, whose ends are NaN if there is none."""

    mean: float
    low: float
    high: float
