"""A study's methods as one paragraph, for a paper."""

from collections.abc import Mapping
from typing import Any

from overwinter.report.answers import reruns_one_order
from overwinter.report.findings import Finding, tuning_notes
from overwinter.report.quantities import Row, counted, listed
from overwinter.study.gates import Gate

_MOST_NAMED = 12
_TESTS = {
    "t": "paired t tests",
    "permutation": "sign-flip permutation tests of the paired differences",
}
_CLAIMS = {
    "greater": "one-sided, that a difference exceeds its margin",
    "less": "one-sided, that a difference is below its margin",
    "equivalent": "two one-sided tests, that a difference lies within its margin",
}


def methods_paragraph(finding: Finding, gates: Mapping[str, Gate], world: Mapping[str, Any]) -> str:
    """`world` has the parameters that the study gives its world."""
    record = finding.record
    parts = _data(record, world), _unit(record), _tests(record, gates), _tuning(record)
    return " ".join(filter(None, [*(each for part in parts for each in part), *_status(finding)]))


def _data(record: Row, world: Mapping[str, Any]) -> list[str]:
    grid = dict(record["grid"])
    policies = _named(grid.pop("policy"))
    given = ", ".join(f"{name} {value}" for name, value in world.items() if name != "type")
    varied = [f"{_axis(axis)} ({_named(values)})" for axis, values in grid.items() if values[1:]]
    fixed = [f"{_axis(axis)} {_named(values)}" for axis, values in grid.items() if not values[1:]]
    return [
        f"We ran {policies} in Overwinter's world {record['world']}{given and f' ({given})'}.",
        f"We varied the {listed(varied, len(varied))}." if varied else "",
        f"All runs had the {listed(fixed, len(fixed))}." if fixed else "",
        f"The evidence is of this kind: {record['evidence']}.",
    ]


def _unit(record: Row) -> list[str]:
    count = record["seeds"]
    if samples := record.get("samples"):
        names = _named([name for each in samples.values() for name in each])
        unit = f"a whole log or a separate stretch of one, with {count:,} for each mean: {names}"
    elif reruns_one_order(record):
        unit = f"a rerun of one log's order, with {count:,} for each mean, so it is no new work"
    else:
        unit = f"an independently seeded run, with {count:,} for each mean"
    intervals = "Intervals are unadjusted 95% t intervals." if count > 1 else ""
    return [f"The unit is {unit}.", "Within a unit, all policies got the same tasks.", intervals]


def _tests(record: Row, gates: Mapping[str, Gate]) -> list[str]:
    if not gates:
        return ["No hypothesis was tested, so nothing was adjusted."]
    tested = [gate for gate in gates.values() if gate.test != "threshold"]
    family = sum(row["test"] != "threshold" for row in record["comparisons"])
    sentences = []
    if tested:
        methods = " and ".join(dict.fromkeys(_TESTS[gate.method] for gate in tested))
        claims = "; ".join(dict.fromkeys(_CLAIMS[gate.test] for gate in tested))
        sentences += [
            f"We used {methods} ({claims}).",
            f"Holm's method held the family-wise error rate at {record['alpha']:g} over "
            f"{counted(family, 'comparison')}, and separately over the opposite claims.",
            "A comparison holds if its claim is significant, is rejected if the opposite is, and "
            "is otherwise undecided.",
        ]
    if plain := len(record["comparisons"]) - family:
        sentences.append(
            f"For {counted(plain, 'comparison')} with a fixed threshold, the figure alone decided, "
            "with no test and no adjustment."
        )
    return sentences


def _tuning(record: Row) -> list[str]:
    return tuning_notes(record) or ["The study records no tuning of any policy."]


def _status(finding: Finding) -> list[str]:
    lock = finding.record["registration"]
    if lock is None:
        status = "The study was not registered, and is exploratory."
    elif finding.record["registered"]:
        status = f"The plan was registered on {lock['date'][:10]}, before its results were seen."
    else:
        status = f"A plan was recorded on {lock['date'][:10]}, but the study is exploratory."
    return [status, *finding.warnings, finding.blind_spot]


def _axis(axis: str) -> str:
    return {"world": "variant of the world"}.get(axis, axis.rpartition(".")[2].replace("_", " "))


def _named(values: list[Any]) -> str:
    return listed([f"{v:,}" if type(v) is int else str(v) for v in values], _MOST_NAMED)
