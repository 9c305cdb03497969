from dataclasses import dataclass

from overwinter.bounds import NonNegative
from overwinter.signals.clocks import StructuralClock


@dataclass(frozen=True)
class StructuralFull(StructuralClock):
    """Ages memories by the distance that the context moved, plus the change in entropy."""

    entropy: NonNegative = 1
