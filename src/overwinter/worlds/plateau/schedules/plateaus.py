import math
from dataclasses import dataclass

import numpy as np

from overwinter.arrays import Floats, unit
from overwinter.bounds import Count
from overwinter.worlds.plateau.history import History, PlateauSchedule, history_of
from overwinter.worlds.plateau.settings import Settings

_MASK = 2**64 - 1
_MULTIPLIER = np.uint64(0x2545F4914F6CDD1D)


@dataclass(frozen=True)
class Plateaus(PlateauSchedule):
    """Each topic in turn, for `length` steps. The context moves to it over the first `crossing`."""

    length: Count = 150
    crossing: Count = 3

    def history(self, settings: Settings, seed: int) -> History:
        rng = XorShift(seed)
        topics = unit(rng.uniform(settings.topics, settings.dimensions))
        bases = self.bases(topics)
        contexts = bases + settings.context_noise * rng.uniform(*bases.shape)
        memories = contexts + settings.memory_noise * rng.uniform(*bases.shape)
        return history_of(settings, topics, contexts, memories)

    def shape(self, settings: Settings) -> tuple[int, int]:
        return settings.topics * self.length, settings.dimensions

    def bases(self, topics: Floats) -> Floats:
        """The context of each step before any noise, given a row per topic."""
        plateau, place = np.divmod(np.arange(len(topics) * self.length), self.length)
        way = np.minimum((place + 1) / self.crossing, 1)[:, np.newaxis]
        origin, goal = topics[np.maximum(plateau - 1, 0)], topics[plateau]
        # Taken from the goal, so that a context at rest does not move even by rounding.
        bases: Floats = goal + (1 - way) * (origin - goal)
        return bases


class XorShift:
    """Vigna's xorshift64*, seeded as in the original experiment, whose figures depend on it."""

    def __init__(self, seed: int) -> None:
        self._state = (0xC0FFEE + seed * 0x9E3779B9) & _MASK | 1

    def uniform(self, *shape: int) -> Floats:
        """The next draws, from -1 to 1, filling the last axis first."""
        state, states = self._state, []
        for _ in range(math.prod(shape)):
            state ^= state >> 12
            state ^= (state << 25) & _MASK
            state ^= state >> 27
            states.append(state)
        self._state = state
        top_bits = (np.array(states, dtype=np.uint64) * _MULTIPLIER) >> np.uint64(11)
        return (2 * (top_bits / 2**53) - 1).reshape(shape)
