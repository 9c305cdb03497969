"""A figure, as a study file asks for it."""

from collections.abc import Collection
from typing import Literal, Self

from pydantic import model_validator

from overwinter.errors import unknown
from overwinter.study.document import Misplaced
from overwinter.study.validation import StrictModel, Text, Texts, Where

SEED = "seed"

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
        curves = [self.curve, self.colour, self.mark, *self.law * (self.type == "curve")]
        metrics = [
            *self.y,
            *[self.x] * (self.type == "scatter"),
            *self.law * (self.type != "curve"),
        ]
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
