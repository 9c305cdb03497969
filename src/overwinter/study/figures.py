"""A figure, as a study file asks for it, or as a world suggests it."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal, Self

from pydantic import model_validator

from overwinter.errors import unknown
from overwinter.study.document import Misplaced
from overwinter.study.validation import Scalar, StrictModel, Text, Texts, Where, validate
from overwinter.worlds.finding import EVERY_METRIC

SEED = "seed"

_SIDE_BY_SIDE = 3  # panels that need no change
_MOST_PANELS = 4
_MOST_COLOURS = 8

# The keys that each type of figure requires, and those that it also takes.
_KEYS = {
    "curve": ({"curve"}, {"law", "by", "where"}),
    "metric": ({"y"}, {"x", "law", "by", "where"}),
    "scatter": ({"x", "y"}, {"by", "where"}),
    "gap": ({"y"}, {"where"}),
    "gates": (set(), {"gates"}),
    "trace": ({"curve"}, {"colour", "mark", "where"}),
}


class Figure(StrictModel):
    """A figure. Each grid axis that varies and is not drawn gets a panel for each value."""

    type: Literal["curve", "metric", "scatter", "gap", "gates", "trace"]
    title: Text = ""
    curve: str = ""
    x: str = "policy"
    """For `metric`, a grid axis or `seed`. For `scatter`, a metric."""
    y: Texts = []
    """Metrics."""
    by: str = "policy"
    """The grid axis whose values get a colour each."""
    law: Texts = []
    """Curves or metrics that predict the one drawn."""
    gates: Texts = []
    """By default, all of them."""
    colour: str = ""
    """For `trace`: a curve whose values colour the points."""
    mark: str = ""
    """For `trace`: a curve that puts a tick wherever it is not 0."""
    where: Where = {}

    @model_validator(mode="after")
    def _check_keys_fit_the_type(self) -> Self:
        required, optional = _KEYS[self.type]
        for key in sorted(required | (self.model_fields_set & {"x", "by"})):
            if key not in self.model_fields_set or not getattr(self, key):
                raise Misplaced(f"a `{self.type}` figure needs this key.", key)
        for key in sorted(self.model_fields_set - required - optional - {"type", "title"}):
            raise Misplaced(f"a `{self.type}` figure takes no `{key}`.", key)
        if self.type in ("scatter", "gap") and len(self.y) > 1:
            raise Misplaced(f"a `{self.type}` figure takes one metric here.", "y")
        return self

    @property
    def measures(self) -> list[str]:
        """The metrics that it draws, and the curves, each with `@` at its end."""
        metrics, curves = list(self.y), [self.curve, self.colour, self.mark]
        if self.type == "scatter":
            metrics.append(self.x)
        (curves if self.type == "curve" else metrics).extend(self.law)
        return [*metrics, *(f"{name}@" for name in curves if name)]

    def check_names(
        self,
        *,
        axes: Collection[str],
        metrics: Collection[str],
        curves: Collection[str],
        gates: Collection[str],
    ) -> None:
        known = {"axis": axes, "metric": metrics, "curve": curves, "gate": gates}
        x = "" if (self.type, self.x) == ("metric", SEED) else self.x
        named = [
            ("curve", "curve", [self.curve]),
            ("colour", "curve", [self.colour]),
            ("mark", "curve", [self.mark]),
            ("x", "metric" if self.type == "scatter" else "axis", [x]),
            ("y", "metric", self.y),
            ("by", "axis", [self.by]),
            ("law", "curve" if self.type == "curve" else "metric", self.law),
            ("gates", "gate", self.gates),
        ]
        for key, noun, names in named:
            for name in filter(None, names):
                if name not in known[noun]:
                    raise Misplaced(unknown(noun, name, known[noun]), key)
        if self.type == "gates" and not gates:
            raise Misplaced("the study has no gates to draw.", "type")


def fitted(default: Mapping[str, Any], axes: Mapping[str, Sequence[Scalar]]) -> Figure:
    """Fit a world's default figure to a study's grid, so that it has few and full panels."""
    figure, keys = validate(Figure, default), dict(default)
    rest = {axis: values for axis, values in axes.items() if axis != "policy" and len(values) > 1}
    is_alone, is_open = len(axes["policy"]) == 1, figure.y == [EVERY_METRIC]
    if not rest or (_panels(rest) <= _SIDE_BY_SIDE and not is_alone and not is_open):
        return figure

    def longest() -> str:
        return max(rest, key=lambda axis: len(rest[axis]))

    where, most = {}, _MOST_PANELS
    if figure.type in ("metric", "scatter"):  # the longest axis runs along each panel
        metrics = [*figure.y, figure.x] if figure.type == "scatter" else figure.y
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
