"""A piece of advice as data: what `--json` prints, and what the report opens with."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from overwinter.advice.checks import Check
from overwinter.advice.options import Estimate, Option
from overwinter.streams.silence import Dormancy

FORMAT = 1
Basis = Literal["text", "families", "found families"]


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

    def lacks(self, missing: str) -> str:
        """There can be no decision. Gives the words for that."""
        self.missing, self.sentence = missing, f"No decision. {missing}"
        return self.sentence

    def as_json(self) -> str:
        return json.dumps({"format": FORMAT, **_plain(asdict(self))}, indent=2)


def _plain(value: Any) -> Any:
    if isinstance(value, Option | Estimate):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_plain, value))
    if isinstance(value, float):
        return None if math.isnan(value) else round(float(value), 6)
    return value
