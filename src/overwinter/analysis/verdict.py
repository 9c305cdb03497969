"""A study's verdict, with the comparisons behind it."""

import json
import math
from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from overwinter.measures import is_measured_time
from overwinter.study.gates import Gate, gate_outcomes, verdict_of

FORMAT = 1

_WIDTH = 100
_MEASURED = ("mean", "versus_mean", "difference", "ci_low", "ci_high")


def build_verdict(
    tests: pd.DataFrame,
    gates: Mapping[str, Gate],
    about: Mapping[str, Any],
    registration: Callable[[list[dict[str, Any]]], Mapping[str, Any]],
) -> dict[str, Any]:
    """`registration` takes the comparisons, to check their figures against those in the lock."""
    comparisons = [_for_the_record(row) for row in tests.to_dict("records")]
    outcomes = gate_outcomes(comparisons)
    return {
        "format": FORMAT,
        "verdict": verdict_of(outcomes),
        "gates": outcomes,
        **about,
        "could_miss": could_miss(1 if about["ran_on"]["one_order"] else about["seeds"]),
        **registration(comparisons),
        "published": {
            name: gate.published.model_dump() for name, gate in gates.items() if gate.published
        },
        "comparisons": comparisons,
    }


def could_miss(samples: int) -> float:
    """The commonest failure, as a share of samples, that so many all escape 5% of the time."""
    return round(1 - math.pow(0.05, 1 / samples), 4)


def verdict_text(verdict: Mapping[str, Any]) -> str:
    """JSON with a line for each field, or for each item of a long one, such as a comparison."""
    fields = []
    for key, value in verdict.items():
        text = _json(value)
        if len(text) > _WIDTH and isinstance(value, list):
            text = "[\n" + ",\n".join(_json(item, tight=True) for item in value) + "\n]"
        elif len(text) > _WIDTH and isinstance(value, dict):
            items = (f"  {_json(name)}: {_json(item)}" for name, item in value.items())
            text = "{\n" + ",\n".join(items) + "\n}"
        fields.append(f"{_json(key)}: {text}")
    return "{\n" + ",\n".join(fields) + "\n}\n"


def _json(value: object, tight: bool = False) -> str:
    separators = (",", ":") if tight else None
    return json.dumps(value, ensure_ascii=False, allow_nan=False, separators=separators)


def _for_the_record(row: Mapping[Any, Any]) -> dict[str, Any]:
    record = {column: _rounded(value) for column, value in row.items() if column != "se"}
    if is_measured_time(row["metric"]):
        p_values = [column for column in row if column == "p" or column.startswith("p_")]
        record |= dict.fromkeys((*_MEASURED, *p_values))
    return record


def _rounded(value: Any) -> Any:
    """Ten digits, so that a committed verdict does not change with a machine's last bits."""
    if not isinstance(value, float):
        return value
    return float(f"{value:.10g}") if math.isfinite(value) else None
