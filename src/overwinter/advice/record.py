"""A piece of advice as data: what `--json` prints, and what the report opens with."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, NamedTuple

from overwinter.live.settings import UNBOUNDED
from overwinter.streams.silence import Dormancy

FORMAT = 1
Basis = Literal["text", "families", "questions", "journal"]


class Option(NamedTuple):
    policy: str
    budget: int

    def __str__(self) -> str:
        room = "no budget" if self.budget == UNBOUNDED else f"{self.budget:,} tokens"
        return f"{self.policy} with {room}"


class Estimate(NamedTuple):
    """With its 95% interval, whose ends are NaN if there is none."""

    mean: float
    low: float
    high: float


@dataclass(frozen=True)
class Check:
    name: str
    words: str
    shares: dict[str, float]
    holds: bool | None  # None if there are too few returns to tell
    instead: Option | None = None  # what does pass it, if that is known


@dataclass
class Advice:
    """docs/reference/advice.md describes the fields. They are filled in as they become known."""

    basis: Basis
    tasks: int
    returns: int
    dormancy: Dormancy
    target: float
    notes: list[str]
    sentence: str = ""
    decision: Option | None = None
    closest: Option | None = None
    missing: str | None = None
    measures: Mapping[str, Estimate] = field(default_factory=dict)
    baseline: Option | None = None
    baseline_measures: Mapping[str, Estimate] = field(default_factory=dict)
    checks: list[Check] = field(default_factory=list)
    caveats: list[str] = field(default_factory=list)
    agent_memory: dict[str, Any] | None = None
    code: str | None = None
    study: str | None = None
    figure: str | None = None

    def as_json(self) -> str:
        return json.dumps({"format": FORMAT, **_plain(asdict(self))}, indent=2)


def _plain(value: Any) -> Any:
    if isinstance(value, Option) and value.budget == UNBOUNDED:
        return {"policy": value.policy, "budget": None}
    if isinstance(value, Option | Estimate):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_plain, value))
    if isinstance(value, float):
        return None if math.isnan(value) else round(float(value), 6)
    return value
