"""Turn a gate into the comparisons between grid points that it stands for."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from overwinter.errors import unknown
from overwinter.study.document import Misplaced
from overwinter.study.gates import Gate, curve_point
from overwinter.study.grid import Coordinates, as_label
from overwinter.study.validation import Scalar


class Comparison(NamedTuple):
    """One comparison of a gate. Each point is an index into the study's grid points."""

    point: int
    rival: int | None
    rival_metric: str
    minus_point: int | None
    minus_rival: int | None


class Points:
    """A study's grid points, looked up by their coordinates."""

    def __init__(self, points: Sequence[Coordinates]) -> None:
        self._points = points
        self._index = {tuple(point.values()): index for index, point in enumerate(points)}
        self.axes = {axis: list(dict.fromkeys(p[axis] for p in points)) for axis in points[0]}

    def checked(self, where: Mapping[str, list[Any]], *place: str) -> dict[str, list[Scalar]]:
        """Check `where` against the grid, and return it with the grid's own labels."""
        for axis in (axis for axis, values in where.items() if not values):
            raise Misplaced("this selects no cells: give at least one value.", *place, axis)
        return {
            axis: [self.label(axis, value, *place, axis) for value in values]
            for axis, values in where.items()
        }

    def label(self, axis: str, value: Any, *place: str) -> Scalar:
        if axis not in self.axes:
            raise Misplaced(unknown("axis", axis, self.axes), *place)
        for label in self.axes[axis]:
            if label in (value, as_label(value)):
                return label
        problem = unknown(axis, as_label(value), map(as_label, self.axes[axis]))
        raise Misplaced(f"this selects no cells: {problem}", *place)

    def select(self, where: Mapping[str, Sequence[Scalar]]) -> Iterator[int]:
        for index, point in enumerate(self._points):
            if all(point[axis] in values for axis, values in where.items()):
                yield index

    def moved(self, index: int, to: Coordinates) -> int:
        return self._index[tuple((self._points[index] | to).values())]


class Measures(NamedTuple):
    metrics: Collection[str]
    curves: Collection[str]

    def check(self, metric: str, key: str) -> None:
        point = curve_point(metric)
        if point and point[0] not in self.curves:
            raise Misplaced(unknown("curve", point[0], self.curves), key)
        if not point and metric not in self.metrics:
            raise Misplaced(unknown("metric", metric, self.metrics), key)


def compare(gate: Gate, points: Points, measures: Measures) -> list[Comparison]:
    """One comparison per selected point and rival, but none of a point with itself."""
    measures.check(gate.metric, "metric")
    selections = [points.checked(gate.where, "where")]
    if gate.policy:
        selections.append({"policy": [points.label("policy", p, "policy") for p in gate.policy]})
    selected = sorted(set.intersection(*(set(points.select(each)) for each in selections)))
    minus = _coordinates(gate.minus, points, "minus")
    rivals = [_rival(gate, rival, points, measures) for rival in gate.versus]

    if overlap := sorted(minus.keys() & {axis for to, _ in rivals for axis in to}):
        raise Misplaced(f"`versus` moves along `{overlap[0]}` too, so it would cancel.", "minus")

    comparisons: dict[object, Comparison] = {}
    for point in selected:
        minus_point = points.moved(point, minus) if minus else None
        for to, metric in rivals or [({}, gate.metric)]:
            rival_point = points.moved(point, to) if rivals else None
            minus_rival = None
            if minus_point is not None and rivals:
                minus_rival = points.moved(minus_point, to)
            sides = ((point, gate.metric), (rival_point, metric))
            if sides[0] == sides[1] or point == minus_point:
                continue
            # Equivalence is symmetric, so a pair counts once in Holm's family.
            identity = frozenset(sides) if gate.test == "equivalent" else sides
            comparison = Comparison(point, rival_point, metric, minus_point, minus_rival)
            comparisons.setdefault(identity, comparison)
    if not comparisons:
        raise Misplaced("this gate selects no cells to compare, or only each cell with itself.")
    return list(comparisons.values())


def _rival(
    gate: Gate, rival: Mapping[str, Any], points: Points, measures: Measures
) -> tuple[Coordinates, str]:
    metric = as_label(rival.get("metric", gate.metric))
    measures.check(metric, "versus")
    axes = {axis: value for axis, value in rival.items() if axis != "metric"}
    return _coordinates(axes, points, "versus"), metric


def _coordinates(given: Mapping[str, Any], points: Points, key: str) -> Coordinates:
    return {axis: points.label(axis, value, key) for axis, value in given.items()}
