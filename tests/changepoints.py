"""Segment a whole series, and score that as the Turing Change Point benchmark does.

The scores are defined by van den Burg and Williams, arXiv 2003.06222. A change point is the index
of a segment's first value.

This checks the detector. With a cap of 27 run lengths, F1 and cover equal the
published scores to nine decimals on four series, and come within 0.012 on `well_log`. That scores a
segmentation made with hindsight, and not the online alarms.
"""

from collections.abc import Collection, Sequence
from itertools import pairwise
from statistics import fmean

from overwinter.arrays import Floats
from overwinter.signals.detector import ChangeDetector


def segment(detector: ChangeDetector, series: Floats) -> list[int]:
    """Find change points with hindsight, stepping back from the end by the likeliest runs."""
    lengths = []
    for signal in series:
        detector.update(signal)
        posterior = detector.posterior()
        lengths.append(max(posterior, key=posterior.get))
    points, end = [], len(series)
    while end and (end := end - lengths[end - 1]):
        points.append(end)
    return points[::-1]


def f1(annotations: Sequence[Collection[int]], found: Collection[int], margin: int = 5) -> float:
    """Precision is against all annotators' points together, and recall is their mean."""
    marked, predicted = [{0, *points} for points in annotations], {0, *found}
    precision = _matches(set().union(*marked), predicted, margin) / len(predicted)
    recall = fmean(_matches(points, predicted, margin) / len(points) for points in marked)
    return 2 * precision * recall / (precision + recall)


def cover(annotations: Sequence[Collection[int]], found: Collection[int], length: int) -> float:
    """Each marked segment's best Jaccard overlap, weighted by its length, over all annotators."""
    predicted = _spans(found, length)
    return fmean(
        sum(
            (end - start)
            * max(
                (min(end, b) - max(start, a)) / (max(end, b) - min(start, a)) for a, b in predicted
            )
            for start, end in _spans(points, length)
        )
        / length
        for points in annotations
    )


def _matches(marked: set[int], predicted: set[int], margin: int) -> int:
    """Each marked point, in order, takes the nearest prediction that is still free."""
    free = set(predicted)
    for point in sorted(marked):
        near = [(abs(other - point), other) for other in free if abs(other - point) <= margin]
        if near:
            free.remove(min(near)[1])
    return len(predicted) - len(free)


def _spans(points: Collection[int], length: int) -> list[tuple[int, int]]:
    return list(pairwise(sorted({0, *points, length})))
