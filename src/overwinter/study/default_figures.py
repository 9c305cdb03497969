"""Fit a world's default figures to a study's grid, so that they have few and full panels."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from overwinter.study.figures import Figure
from overwinter.study.validation import Scalar, validate
from overwinter.worlds.finding import EVERY_METRIC

_SIDE_BY_SIDE = 3  # panels that need no change
_MOST_PANELS = 4
_MOST_COLOURS = 8


def fitted(default: Mapping[str, Any], axes: Mapping[str, Sequence[Scalar]]) -> Figure:
    figure, keys = validate(Figure, default), dict(default)
    rest = {axis: values for axis, values in axes.items() if axis != "policy" and len(values) > 1}
    is_alone, is_open = len(axes["policy"]) == 1, figure.y == [EVERY_METRIC]
    if not rest or (_panels(rest) <= _SIDE_BY_SIDE and not is_alone and not is_open):
        return figure

    def longest() -> str:
        return max(rest, key=lambda axis: len(rest[axis]))

    where, most = {}, _MOST_PANELS
    if figure.type in ("metric", "scatter"):  # the longest axis runs along each panel
        metrics = [*figure.y, *[figure.x] * (figure.type == "scatter")]
        keys = {"type": "metric", "x": longest(), "y": metrics}
        most = _SIDE_BY_SIDE  # rows, each with a panel for every metric
        del rest[keys["x"]]
    if is_alone and rest:  # with one policy, the colours are free for another axis
        keys["by"] = longest()
        where[keys["by"]] = _spread(rest.pop(keys["by"]), _MOST_COLOURS)
    while _panels(rest) > most:
        axis = longest()
        where[axis] = rest[axis] = _spread(axes[axis], min(len(rest[axis]) - 1, most))
    return validate(Figure, keys | {"where": where})


def _panels(axes: Mapping[str, Sequence[Scalar]]) -> int:
    return math.prod(map(len, axes.values()))


def _spread(values: Sequence[Scalar], count: int) -> list[Scalar]:
    """At most `count` of them, evenly spaced from the first to the last."""
    step = (len(values) - 1) / max(count - 1, 1)
    return list(dict.fromkeys(values[round(place * step)] for place in range(count)))
