"""A gate's comparisons, in words."""

import json
import math
from dataclasses import dataclass
from typing import NamedTuple

from overwinter.report.quantities import Measure, Row, coordinate, is_known, number, side_by_side
from overwinter.report.style import marked

WORST_FIRST = ("FAIL", "INCONCLUSIVE", "PASS")
_OF_ONE_SEED = {"min": ", on its lowest seed", "max": ", on its highest seed"}
_MINUS = ", less the same at "


class _Other(NamedTuple):
    """How the other side of a comparison differs. What does not differ is empty."""

    policy: str
    here: str  # the coordinates of this side, in words
    there: str
    metric: str


@dataclass(frozen=True)
class ComparisonText:
    """One comparison, as the cells of a table."""

    who: str
    means: str
    figure: str
    p_holm: str
    outcome: str
    note: str


@dataclass(frozen=True)
class GateResult:
    name: str
    outcome: str
    measure: Measure
    rows: list[Row]  # its comparisons, the least favourable first
    axes: list[str]  # those that vary
    published: Row | None
    record: Row  # its study's verdict

    @property
    def words(self) -> str:
        return self.name.replace("_", " ")

    @property
    def title(self) -> str:
        return f"“{self.words}”"

    @property
    def claim(self) -> str:
        return f"{self.measure.name}: {self.rows[0]['claim']}"

    @property
    def passed(self) -> str:
        return f"{sum(row['outcome'] == 'PASS' for row in self.rows):,} of {len(self.rows):,}"

    @property
    def value(self) -> str:
        """The tested figure of the least favourable comparison."""
        return number(self.rows[0]["difference"])

    @property
    def lead(self) -> str:
        """The same, as in `6.3 points above`."""
        return self.measure.lead(self.rows[0]["difference"])

    @property
    def means(self) -> str:
        """The two means, if the tested figure follows from them."""
        claim = self.rows[0]["claim"]
        is_of_means = claim.split()[0] not in _OF_ONE_SEED and _MINUS not in claim
        return in_words(self.rows[0], []).means if is_of_means else ""

    @property
    def rival(self) -> str:
        return str(self.rows[0]["versus"])

    @property
    def needed(self) -> str:
        """The claimed region, as in `5.0 points or more`."""
        row = self.rows[0]
        is_difference = "difference" in row["claim"]
        low, high = (
            None if bound is None else self.measure.amount(bound) if is_difference else f"{bound:g}"
            for bound in (row["bound_low"], row["bound_high"])
        )
        if low and high:
            return f"{low} to {high}"
        if row["test"] == "threshold":
            return f"{low} or more" if low else f"{high} or less"
        return f"over {low}" if low else f"under {high}"

    @property
    def worst(self) -> str:
        """The least favourable comparison, as a clause."""
        row = self.rows[0]
        if not is_known(row["difference"]):
            who, note = marked(row["policy"], row["privilege"]), in_words(row, []).note
            return f"the test of {who} in {self.measure.words} has no figure: {note}"
        clause = self._clause + _OF_ONE_SEED.get(row["claim"].split()[0], "")
        if len(self.rows) == 1:
            return clause
        # "At worst" would mislead for a claim that it scores less, or if another figure is worse.
        is_other_worse = any(-math.inf < _favour(each)[1] < _favour(row)[1] for each in self.rows)
        is_plain = row["test"] != "less" and not is_other_worse
        return f"{'at worst' if is_plain else 'in its weakest comparison'}, {clause}"

    @property
    def sentence(self) -> str:
        """`worst`, with a capital unless it starts with a policy's name."""
        clause, is_named = self.worst, self.worst.startswith(f"{self.rows[0]['policy']} ")
        return f"{clause if is_named else clause[0].upper() + clause[1:]}."

    @property
    def _clause(self) -> str:
        row, measure, rival = self.rows[0], self.measure, self._read(self.rival)
        who, words = marked(row["policy"], row["privilege"]), measure.words
        other = marked(rival.policy, row["versus_privilege"])
        if minus := row["claim"].partition(_MINUS)[2]:
            subject = f"the lead over {other} in {words}" if other else words
            place = self._read(minus)
            return f"for {who}, {subject} at {place.here} is {self.lead} that at {place.there}"
        if not row["versus"]:
            return f"{who} has {self.value} for {words}"
        here, there = (f" at {each}" if each else "" for each in (rival.here, rival.there))
        if other and not (rival.metric or row["claim"].startswith("ratio")):
            return f"{who}{here} is {self.lead} {other}{there} in {words}"
        lead = f"{self.value} times" if row["claim"].startswith("ratio") else self.lead
        theirs = f"“{Measure.of(self.record, rival.metric).words}”" if rival.metric else "that"
        return f"for {who}, {words}{here} is {lead} {theirs}{other and f' of {other}'}{there}"

    def _read(self, versus: str) -> _Other:
        """`versus` lists what differs: a policy, then coordinates as AXIS=VALUE, then a metric."""
        row, grid, rest = self.rows[0], self.record["grid"], f"{versus}, "
        differing = {}
        for axis, values in grid.items():
            key = "" if axis == "policy" else f"{axis}="
            named = [value for value in values if rest.startswith(f"{key}{_as_given(value)}, ")]
            if named:
                value = differing[axis] = max(named, key=lambda each: len(str(each)))
                rest = rest.removeprefix(f"{key}{_as_given(value)}, ")
        policy = str(differing.pop("policy", ""))
        here = ", ".join(coordinate(axis, row[axis]) for axis in differing)
        there = ", ".join(coordinate(*each) for each in differing.items())
        return _Other(policy, here, there, rest.removesuffix(", "))


def _as_given(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def gates_of(record: Row) -> list[GateResult]:
    """From the content of verdict.json."""
    varying = [axis for axis, values in record["grid"].items() if len(values) > 1]
    gates = []
    for name, outcome in record["gates"].items():
        rows = sorted((r for r in record["comparisons"] if r["gate"] == name), key=_favour)
        measure, published = Measure.of(record, rows[0]["metric"]), record["published"].get(name)
        gates.append(GateResult(name, outcome, measure, rows, varying, published, record))
    return gates


def in_words(row: Row, axes: list[str]) -> ComparisonText:
    """`axes` are those worth naming."""
    who = marked(row["policy"], row["privilege"])
    if place := [coordinate(axis, row[axis]) for axis in axes if axis != "policy"]:
        who += f" ({', '.join(place)})"
    if row["versus"]:
        who += f" vs {marked(row['versus'], row['versus_privilege'])}"
    figure = number(row["difference"])
    if is_known(row["ci_low"]):
        figure += f" [{number(row['ci_low'])}, {number(row['ci_high'])}]"
    has_means = is_known(row["versus_mean"])
    p = row["p_holm"]
    return ComparisonText(
        who=who,
        means=side_by_side(row["mean"], row["versus_mean"]) if has_means else "",
        figure=figure,
        p_holm="" if not is_known(p) else "< 0.001" if p < 0.001 else f"{p:.3f}",
        outcome=row["outcome"],
        note=row["note"] or ("a measured time" if not is_known(row["difference"]) else ""),
    )


def _favour(row: Row) -> tuple[int, float]:
    """Sorts by outcome, and then by how far the figure lies inside the claimed region."""
    figure, low, high = row["difference"], row["bound_low"], row["bound_high"]
    inside = -math.inf
    if figure is not None:
        inside = min(
            math.inf if low is None else figure - low, math.inf if high is None else high - figure
        )
    return WORST_FIRST.index(row["outcome"]), round(inside, 9)
