"""A gate, as a study file gives it, and how outcomes combine."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, model_validator

from overwinter.study.document import Misplaced
from overwinter.study.validation import StrictModel, Text, Texts, Where, as_list

PASS, FAIL, INCONCLUSIVE = "PASS", "FAIL", "INCONCLUSIVE"


def worst(outcomes: Collection[str]) -> str:
    return next((outcome for outcome in (FAIL, INCONCLUSIVE) if outcome in outcomes), PASS)


def gate_outcomes(comparisons: Iterable[Mapping[str, Any]]) -> dict[str, str]:
    by_gate = defaultdict(set)
    for row in comparisons:
        by_gate[row["gate"]].add(row["outcome"])
    return {name: worst(outcomes) for name, outcomes in by_gate.items()}


def verdict_of(gates: Mapping[str, str]) -> str:
    """From each gate's outcome. A study with no gates is INCONCLUSIVE, since it claims nothing."""
    outcome = worst(gates.values()) if gates else INCONCLUSIVE
    return {PASS: "ACCEPT", FAIL: "REJECT", INCONCLUSIVE: INCONCLUSIVE}[outcome]


def _as_coordinates(value: Any) -> Any:
    return value if isinstance(value, dict) else {"policy": value}


Rival = Annotated[
    dict[str, Any], BeforeValidator(_as_coordinates, json_schema_input_type=str | dict[str, Any])
]


def curve_point(metric: str) -> tuple[str, float] | None:
    """The curve and the x that a metric such as `retention@100` names."""
    match = re.fullmatch(r"(.+)@(-?\d+(?:\.\d+)?)", metric)
    return (match[1], float(match[2])) if match else None


class Published(StrictModel):
    """The published claim that a gate tests."""

    claim: Text
    figure: Text = ""
    source: Text = ""
    outcome: Literal["PASS", "FAIL", "INCONCLUSIVE"] = "PASS"
    """What this gate would give on the published evidence."""


class Gate(StrictModel):
    """A claim about d = policy - versus, seed by seed, at every grid point that it selects."""

    metric: str
    """A metric, or one point of a curve, as in `retention@100`."""
    test: Literal["greater", "less", "equivalent", "threshold"]
    policy: Texts = []
    """By default, every policy."""
    versus: Annotated[
        list[Rival], BeforeValidator(as_list, json_schema_input_type=Rival | list[Rival])
    ] = []
    """A policy, or other coordinates (`metric` among them), or a list. Without it, d = policy."""
    where: Where = {}
    minus: dict[str, Any] = {}
    """Subtract the same difference at these other coordinates."""
    margin: float = 0
    method: Literal["t", "permutation"] = "t"
    statistic: Literal["mean", "min", "max", "ratio"] = "mean"
    """For `threshold`: of d over the seeds, or the ratio of the two means."""
    at_least: float | None = None
    at_most: float | None = None
    published: Published | None = None

    @property
    def metrics(self) -> list[str]:
        return [self.metric, *(str(each["metric"]) for each in self.versus if "metric" in each)]

    @property
    def bounds(self) -> tuple[float | None, float | None]:
        """The lower and upper bounds that the gate claims for its figure."""
        return {
            "greater": (self.margin, None),
            "less": (None, self.margin),
            "equivalent": (-self.margin, self.margin),
            "threshold": (self.at_least, self.at_most),
        }[self.test]

    @model_validator(mode="after")
    def _check_keys_fit_the_test(self) -> Self:
        is_threshold = self.test == "threshold"
        misfits = ("margin", "method") if is_threshold else ("statistic", "at_least", "at_most")
        for key in self.model_fields_set.intersection(misfits):
            instead = "`at_least` or `at_most`" if is_threshold else "`margin`"
            raise Misplaced(f"`test: {self.test}` takes {instead}, and no `{key}`.", key)
        if is_threshold and self.at_least is None and self.at_most is None:
            raise Misplaced("`threshold` needs `at_least` or `at_most`.", "test")
        if self.at_least is not None and self.at_most is not None and self.at_least > self.at_most:
            raise Misplaced("this is above `at_most`, so the gate could never pass.", "at_least")
        if self.test == "equivalent" and self.margin <= 0:
            raise Misplaced("`equivalent` needs a `margin` above 0.", "margin")
        if self.statistic == "ratio" and (not self.versus or self.minus):
            raise Misplaced("a ratio needs `versus`, and takes no `minus`.", "statistic")
        return self
