from dataclasses import dataclass

from overwinter.bounds import NonNegative
from overwinter.signals.clocks import StructuralClock


@dataclass(frozen=True)
class StructuralCoherence(StructuralClock):
    """Ages memories by the distance that the context moved, plus any fall in coherence."""

    coherence: NonNegative = 1
