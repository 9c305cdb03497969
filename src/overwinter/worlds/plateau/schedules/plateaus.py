from dataclasses import dataclass

import numpy as np

from overwinter.arrays import Floats, unit
from overwinter.bounds import Count
from overwinter.worlds.plateau.history import History, history_of
from overwinter.worlds.plateau.schedule import PlateauSchedule
from overwinter.worlds.plateau.settings import Settings
from overwinter.worlds.plateau.xorshift import XorShift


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
