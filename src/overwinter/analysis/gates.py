"""Apply a study's gates to its runs, one comparison at a time, and write down the verdict."""

import json
import math
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from overwinter.analysis.statistics import evidence_for, holm, interval, tolerance
from overwinter.arrays import Floats
from overwinter.measures import is_measured_time
from overwinter.study.comparisons import Comparison
from overwinter.study.gates import FAIL, INCONCLUSIVE, PASS, Gate, gate_outcomes, verdict_of
from overwinter.study.grid import as_label
from overwinter.worlds.labels import ANY, SHARE, Limits

CONSTANT, COARSE, TOO_FEW = "constant difference", "few distinct values", "too few seeds to decide"

_LABELS = ("metric", "test", "claim")
_FIGURES = (
    "mean",
    "versus_mean",
    "difference",
    "ci_low",
    "ci_high",
    "se",
    "bound_low",
    "bound_high",
)
_P_VALUES = ("p", "p_holm", "p_opposite", "p_opposite_holm")
_NOTES = ("outcome", "note", "privilege", "versus_privilege")
FORMAT = 1

_WIDTH = 100
_MEASURED = ("mean", "versus_mean", "difference", "ci_low", "ci_high")


def apply_gates(
    runs: pd.DataFrame,
    axes: Sequence[str],
    gates: Mapping[str, Gate],
    comparisons: Mapping[str, Sequence[Comparison]],
    alpha: float,
    shares: Collection[str] = (),
) -> pd.DataFrame:
    """A row per comparison. `runs` has every seed of one point, then every seed of the next.

    `shares` is as `Labels.shares` gives it.
    """
    arms = _Arms(runs, axes, shares)
    rows = [
        {"gate": name, **arms.labels(gate, comparison), **_assess(gate, arms, comparison)}
        for name, gate in gates.items()
        for comparison in comparisons[name]
    ]
    further = [axis for axis in axes if axis != "policy"]
    columns = ["gate", "policy", "versus", *further, *_LABELS, "n", *_FIGURES, *_P_VALUES, *_NOTES]
    types = {
        **dict.fromkeys(("gate", "versus", *_LABELS, *_NOTES), "string"),
        **dict.fromkeys((*_FIGURES, *_P_VALUES), "float64"),
        **{axis: runs[axis].dtype for axis in axes},
        "n": "int64",
    }
    tests = pd.DataFrame(rows, columns=columns).astype(types)

    family = (tests["test"] != "threshold").to_numpy(bool)
    for column in ("p", "p_opposite"):
        tests.loc[family, f"{column}_holm"] = holm(tests[column].to_numpy()[family])
    tests.loc[tests["p_opposite_holm"] <= alpha, "outcome"] = FAIL
    tests.loc[tests["p_holm"] <= alpha, "outcome"] = PASS
    at_floor = np.array([row.get("at_floor", False) for row in rows], dtype=bool)
    starved = at_floor & (tests["outcome"] == INCONCLUSIVE)
    tests.loc[starved, "note"] = (tests["note"] + f"; {TOO_FEW}").str.removeprefix("; ")
    return tests


class _Arms:
    """The runs, as each grid point's values by seed."""

    def __init__(self, runs: pd.DataFrame, axes: Sequence[str], shares: Collection[str]) -> None:
        self._runs = runs
        self._shares = shares
        self._seeds = runs["seed"].nunique()
        firsts = runs.iloc[:: self._seeds]
        self._points = firsts[list(axes)].to_dict("records")
        self._privileges = firsts["privilege"].tolist()

    def values(self, point: int | None, metric: str) -> Floats:
        """Zeros for no point, so that a difference can always be taken."""
        if point is None:
            return np.zeros(self._seeds)
        return self._runs[metric].to_numpy(float)[point * self._seeds : (point + 1) * self._seeds]

    def limits(self, point: int | None, metric: str) -> Limits:
        if point is None:
            return Limits(0, 0)
        name = "".join(metric.partition("@")[:2])
        return SHARE if name in self._shares else ANY

    def labels(self, gate: Gate, comparison: Comparison) -> dict[Any, Any]:
        point, rival = comparison.point, comparison.rival
        changes = self._changes(point, rival)
        if comparison.rival_metric != gate.metric:
            changes.append(comparison.rival_metric)
        claim = _claim(gate)
        if comparison.minus_point is not None:
            claim += f", less the same at {', '.join(self._changes(point, comparison.minus_point))}"
        return self._points[point] | {
            "versus": ", ".join(changes),
            "metric": gate.metric,
            "test": gate.test,
            "claim": claim,
            "bound_low": gate.bounds[0],
            "bound_high": gate.bounds[1],
            "privilege": self._privileges[point],
            "versus_privilege": self._privilege_of_another(point, rival),
        }

    def _privilege_of_another(self, point: int, rival: int | None) -> str:
        if rival is None or self._points[rival]["policy"] == self._points[point]["policy"]:
            return ""
        return str(self._privileges[rival])

    def _changes(self, point: int, other: int | None) -> list[str]:
        return [
            str(value) if axis == "policy" else f"{axis}={as_label(value)}"
            for axis, value in ({} if other is None else self._points[other]).items()
            if value != self._points[point][axis]
        ]


def _claim(gate: Gate) -> str:
    subject = "difference" if gate.versus or gate.minus else "value"
    if gate.test != "threshold":
        relation = {"greater": "> ", "less": "< ", "equivalent": "within ±"}[gate.test]
        return f"{subject} {relation}{gate.margin:g}"
    bounds = [("≥", gate.at_least), ("≤", gate.at_most)]
    figure = "ratio" if gate.statistic == "ratio" else f"{gate.statistic} {subject}"
    return f"{figure} " + " and ".join(f"{sign} {b:g}" for sign, b in bounds if b is not None)


def _assess(gate: Gate, arms: _Arms, comparison: Comparison) -> dict[str, Any]:
    terms = [
        (comparison.point, gate.metric),
        (comparison.rival, comparison.rival_metric),
        (comparison.minus_point, gate.metric),
        (comparison.minus_rival, comparison.rival_metric),
    ]
    samples = [arms.values(*term) for term in terms]
    own, rival = samples[0] - samples[2], samples[1] - samples[3]
    d = own - rival
    row: dict[str, Any] = {"n": int(np.isfinite(d).sum()), "outcome": INCONCLUSIVE, "note": ""}
    if row["n"] < len(d):
        return row | {"note": f"undefined for {len(d) - row['n']} of {len(d)} seeds"}
    row["mean"] = own.mean()
    if comparison.rival is not None:
        row["versus_mean"] = rival.mean()
    row |= _estimate(gate, own, rival, _limits(gate, [arms.limits(*term) for term in terms]))
    if len(d) < 2:
        return row | {"note": "one seed"}
    if math.isnan(row["difference"]):
        return row | {"note": "the ratio is undefined"}
    if gate.test == "threshold":
        slack = tolerance(
            np.array(row["difference"]), *([] if gate.statistic == "ratio" else samples)
        )
        too_low = gate.at_least is not None and row["difference"] < gate.at_least - slack
        too_high = gate.at_most is not None and row["difference"] > gate.at_most + slack
        return row | {"outcome": FAIL if too_low or too_high else PASS}
    evidence = evidence_for(d, gate.test, gate.margin, gate.method, tolerance(*samples))
    note = CONSTANT if evidence.constant else COARSE if evidence.coarse else ""
    return row | evidence._asdict() | {"note": note}


def _limits(gate: Gate, terms: Sequence[Limits]) -> Limits:
    """The range of the gate's statistic, from the ranges of its four terms."""
    if gate.statistic == "ratio":
        return Limits(low=0) if terms[0] == terms[1] == SHARE else ANY
    return terms[0].minus(terms[2]).minus(terms[1].minus(terms[3]))


def _estimate(gate: Gate, own: Floats, rival: Floats, limits: Limits) -> dict[str, float]:
    """The gate's figure, with its standard error and 95% interval where it has them."""
    d = own - rival
    if gate.statistic in ("min", "max"):
        return {"difference": d.min() if gate.statistic == "min" else d.max()}
    if gate.statistic == "ratio":
        if rival.mean() == 0:
            return {"difference": math.nan}
        ratio = own.mean() / rival.mean()
        d = ratio + (own - ratio * rival) / rival.mean()  # the delta method; its mean is the ratio
    if len(d) < 2:
        return {"difference": d.mean()}
    low, high = np.clip(interval(d), *limits)
    se = d.std(ddof=1) / math.sqrt(len(d))
    return {"difference": d.mean(), "ci_low": low, "ci_high": high, "se": se}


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
