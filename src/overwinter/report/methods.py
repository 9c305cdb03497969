"""A study's methods as one paragraph, for a paper."""

from collections.abc import Mapping
from itertools import chain
from typing import Any, NamedTuple

from overwinter.plugins.loading import is_built_in
from overwinter.report.findings import Finding, tuning_notes
from overwinter.report.quantities import Row, counted, listed
from overwinter.study.gates import Gate
from overwinter.study.grid import NO_SCHEDULE
from overwinter.study.study import Study

_MOST_NAMED = 12
_TESTS = {"t": "t tests", "permutation": "sign-flip permutation tests"}
_CLAIMS = {
    "greater": "one-sided, that an estimate exceeds its margin",
    "less": "one-sided, that an estimate is below its margin",
    "equivalent": "two one-sided tests, that an estimate lies within its margin",
}


class Design(NamedTuple):
    """What a verdict does not say of its study."""

    world: dict[str, Any]  # the parameters that the study gives
    is_own_world: bool
    one_order: list[str]  # the schedules on which every seed replays one log's order

    @classmethod
    def of(cls, study: Study) -> "Design":
        world = study.written["world"]
        given = {k: v for k, v in world.items() if k != "type"} if isinstance(world, dict) else {}
        is_own = not is_built_in(study.points[0].world.component.source)
        return cls(given, is_own, study.one_order_schedules)


def methods_paragraph(finding: Finding, gates: Mapping[str, Gate], design: Design) -> str:
    record = finding.record
    tuning = tuning_notes(record) or ["Overwinter recorded no search for any policy's parameters."]
    parts = _data(record, design), _unit(record, design), _tests(record, gates), tuning
    return " ".join(filter(None, chain(*parts, _status(finding))))


def _data(record: Row, design: Design) -> list[str]:
    grid = {axis: values for axis, values in record["grid"].items() if values != [NO_SCHEDULE]}
    policies = _named(grid.pop("policy"))
    world = f"{'our own' if design.is_own_world else 'the built-in'} world {record['world']}"
    given = ", ".join(f"{name} {value}" for name, value in design.world.items())
    varied = [f"{_axis(axis)} ({_named(values)})" for axis, values in grid.items() if values[1:]]
    fixed = [f"{_axis(axis)} {_named(values)}" for axis, values in grid.items() if not values[1:]]
    return [
        f"With Overwinter, we ran {policies} in {world}{given and f' ({given})'}.",
        f"We varied the {listed(varied, len(varied))}." if varied else "",
        f"All runs had the {listed(fixed, len(fixed))}." if fixed else "",
        f"The evidence is of this kind: {record['evidence']}.",
    ]


def _unit(record: Row, design: Design) -> list[str]:
    count = record["seeds"]
    sentences = [f"The unit is a seeded run, with {count:,} for each mean."]
    if samples := record.get("samples"):
        names = _named([name for each in samples.values() for name in each])
        unit = "a whole log or a separate stretch of one"
        sentences = [f"The unit is {unit}, with {count:,} for each mean: {names}."]
    if design.one_order and count > 1:
        sentences += [f"On {_named(design.one_order)}, all units rerun one log's order."]
    return [
        *sentences,
        f"Within a unit, all policies got the same {'seed' if design.is_own_world else 'tasks'}.",
        "Intervals are unadjusted 95% t intervals." if count > 1 else "",
    ]


def _tests(record: Row, gates: Mapping[str, Gate]) -> list[str]:
    if not gates or record["seeds"] < 2:
        return ["No hypothesis was tested, so nothing was adjusted."]
    tested = [gate for gate in gates.values() if gate.test != "threshold"]
    family = sum(row["test"] != "threshold" for row in record["comparisons"])
    sentences = []
    if tested:
        methods = [
            f"{'paired' if gate.versus or gate.minus else 'one-sample'} {_TESTS[gate.method]}"
            for gate in tested
        ]
        claims = "; ".join(dict.fromkeys(_CLAIMS[gate.test] for gate in tested))
        sentences += [
            f"We used {listed(list(dict.fromkeys(methods)), len(methods))} ({claims}).",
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


def _status(finding: Finding) -> list[str]:
    return [finding.registration, *finding.warnings, finding.blind_spot]


def _axis(axis: str) -> str:
    return {"world": "variant of the world"}.get(axis, axis.rpartition(".")[2].replace("_", " "))


def _named(values: list[Any]) -> str:
    return listed([f"{v:,}" if type(v) is int else str(v) for v in values], _MOST_NAMED)
