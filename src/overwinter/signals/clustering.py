"""Label a stream of vectors as it arrives, with no knowledge of how many groups it has."""

import math

import numpy as np

from overwinter.arrays import Floats


class OnlineClusters:
    """A vector joins the nearest centroid if their cosine reaches `threshold`, or starts one.

    Once there are `most`, it joins the nearest whatever their cosine.
    """

    def __init__(self, dimensions: int, threshold: float, most: float = math.inf) -> None:
        self._most = most
        self._threshold = threshold
        self.sums = np.zeros((0, dimensions))
        self.centroids = np.zeros((0, dimensions))

    def assign(self, vector: Floats) -> int:
        """Return the label of a unit vector, and add it to that cluster."""
        cosines = self.centroids.dot(vector)
        if not len(cosines) or (cosines.max() < self._threshold and len(cosines) < self._most):
            self.sums = np.vstack([self.sums, vector])
            self.centroids = np.vstack([self.centroids, vector])
            return len(cosines)
        label = int(cosines.argmax())
        total = self.sums[label]
        total += vector
        self.centroids[label] = total / np.sqrt(total.dot(total))
        return label
