"""The labels that a policy sees: given or inferred, and perhaps wrong."""

from collections.abc import Iterable

import numpy as np

from overwinter.arrays import Floats, Ints
from overwinter.seeding import generator
from overwinter.signals.clustering import OnlineClusters
from overwinter.worlds.cycle.settings import Settings


class Labeller:
    """Gives the tasks' labels. Call it with the tasks in order of time."""

    def __init__(self, settings: Settings, families: int, seed: int) -> None:
        self._settings = settings
        self._families = families
        self._rng = generator(seed, "labels")
        self._clusters = OnlineClusters(settings.dimensions, settings.cluster_threshold)

    def label(self, family: Ints, queries: Iterable[Floats]) -> list[int]:
        labels = family
        if self._settings.labels == "inferred":
            labels = np.array([self._clusters.assign(query) for query in queries])
        luck, pick = self._rng.random((len(family), 2)).T
        random_labels = (pick * self._families).astype(np.int64)
        seen: list[int] = np.where(
            luck < self._settings.label_noise, random_labels, labels
        ).tolist()
        return seen
