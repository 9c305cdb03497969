"""One of NicheMem's competing modules."""

import math

import numpy as np

from overwinter.memory.store import Store


class Module:
    """A store, with an affinity for each label. The affinities sum to 1."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.need = 0.0  # tasks served, discounted by age, as of `served_at`
        self.served_at = 0
        self.forget_labels()

    def forget_labels(self) -> None:
        self.owns = False
        self.tasks_owned = 0
        self.running_quality = 1.0
        self._places: dict[int, int] = {}  # each won label's index in the weights
        self._weights = np.zeros(0)  # an array, since it may win thousands of labels
        self._weight_sum = 0.0
        self._unwon_weight = 1.0  # shared by every label that it has never won

    def affinity(self, label: int, labels: int) -> float:
        """The affinity for one label, out of `labels` in all."""
        total = self._weight_sum + (labels - len(self._places)) * self._unwon_weight
        place = self._places.get(label)
        return (self._unwon_weight if place is None else self._weights.item(place)) / total

    def reinforce(self, label: int, log_factor: float) -> None:
        place = self._places.setdefault(label, len(self._places))
        if place == len(self._weights):
            self._weights = np.append(self._weights, self._unwon_weight)
        self._weights[place] *= math.exp(log_factor)
        # Rescaled at every win, or the weights of a module that never pins would overflow.
        # A running sum adds in order, so it rounds alike on every machine.
        total = np.add.accumulate(self._weights).item(-1)
        self._weights /= total
        self._unwon_weight /= total
        self._weight_sum = 1.0
