"""Group texts by their vectors, with average linkage."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from overwinter.arrays import Ints
from overwinter.models.embedding import Vectors
from overwinter.seeding import generator

_AT_ONCE = 4000  # linkage takes memory as the square of this
_CAUTION = 20  # texts; with far fewer, their mean is mostly their topics, and is left in


def centred(vectors: Vectors) -> Vectors:
    """Take out what all the texts share, such as a greeting or the product's name. In place."""
    vectors -= vectors.sum(axis=0) / (len(vectors) + _CAUTION)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors


def clusters(vectors: Vectors, similarity: float) -> Ints:
    """A number for each row. Groups are joined while their mean cosine is `similarity` or more.

    A long log is taken in rounds: a sample is grouped, and the other rows join a group that they
    fit. Those that fit none go on to the next round, so a rare family is still found."""
    group = np.empty(len(vectors), dtype=np.int64)
    left, count = generator(0, "clusters").permutation(len(vectors)), 0
    while len(left):
        sample, left = left[:_AT_ONCE], left[_AT_ONCE:]
        numbers = _linked(vectors[sample], similarity)
        group[sample] = count + numbers
        means = np.zeros((numbers.max() + 1, vectors.shape[1]), dtype=np.float32)
        np.add.at(means, numbers, vectors[sample])
        means /= np.bincount(numbers)[:, np.newaxis]
        fits = np.zeros(len(left), dtype=bool)
        for start in range(0, len(left), _AT_ONCE):
            part = slice(start, start + _AT_ONCE)
            cosines = vectors[left[part]] @ means.T
            group[left[part]] = count + cosines.argmax(axis=1)
            fits[part] = cosines.max(axis=1) >= similarity
        left, count = left[~fits], count + len(means)
    return group


def _linked(vectors: Vectors, similarity: float) -> Ints:
    if len(vectors) == 1:
        return np.zeros(1, dtype=np.int64)
    distances = squareform(np.maximum(1 - vectors @ vectors.T, 0), checks=False)
    return fcluster(linkage(distances, "average"), 1 - similarity, "distance").astype(np.int64) - 1
