"""Choose one point of a study's grid by its coordinates, as a command line gives them."""

from collections.abc import Mapping
from typing import Any

from overwinter.errors import OverwinterError, unknown
from overwinter.study.document import read_value
from overwinter.study.grid import Point, as_label
from overwinter.study.study import Study

FLAGS = ("policy", "budget")  # the axes that have a flag of their own


def select_point(study: Study, chosen: Mapping[str, str]) -> Point:
    """Find the point with these coordinates. An axis with only one value may be left out."""
    axes = study.axes
    for axis in chosen.keys() - axes.keys():
        raise OverwinterError(f"{study.path}: {unknown('axis', axis, axes)}")
    at = {axis: _coordinate(study, axis, values, chosen.get(axis)) for axis, values in axes.items()}
    return next(point for point in study.points if point.at == at)


def _coordinate(study: Study, axis: str, values: list[Any], written: str | None) -> Any:
    labels = [as_label(value) for value in values]
    if written is None and len(values) > 1:
        flag = f"--{axis} " if axis in FLAGS else f"--at {axis}="
        raise OverwinterError(f"{study.path}: choose with {flag}... from: {', '.join(labels)}.")
    for value, label in zip(values, labels, strict=True):
        if written in (None, label) or (
            type(value) is float and read_value(written or "") == value
        ):
            return value
    raise OverwinterError(f"{study.path} has no {axis} '{written}'. It has: {', '.join(labels)}.")
