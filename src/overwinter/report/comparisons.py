"""A gate's comparisons, in words."""

import math
from dataclasses import dataclass

from overwinter.report.quantities import Measure, Row, coordinate, is_known, number
from overwinter.report.style import marked

WORST_FIRST = ("FAIL", "INCONCLUSIVE", "PASS")
_OF_ONE_SEED = {"min": ", on its lowest seed", "max": ", on its highest seed"}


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
    policies: list[str]  # all those of its study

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
        return in_words(self.rows[0], []).means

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
        row, metric = self.rows[0], self.measure.words
        who = marked(row["policy"], row["privilege"])
        if not is_known(row["difference"]):
            return f"the test of {who} in {metric} has no figure: {in_words(row, []).note}"
        rival = self._rival_in_words
        if ", less the same at " in row["claim"]:
            subject = f"the difference from {rival} in {metric}" if rival else f"the mean {metric}"
            clause = f"{subject} changes by {self.measure.amount(row['difference'])} for {who}"
        elif row["claim"].startswith("ratio"):
            clause = f"{who} has {self.value} times the {metric} of {rival}"
        elif row["versus"]:
            clause = f"{who} is {self.lead} {rival} in {metric}"
        else:
            clause = f"{who} has {self.value} for {metric}"
        clause += _OF_ONE_SEED.get(row["claim"].split()[0], "")
        if len(self.rows) == 1:
            return clause
        if any(-math.inf < _favour(other)[1] < _favour(row)[1] for other in self.rows):
            return f"in its weakest comparison, {clause}"  # the worst outcome, not the worst figure
        # If the claim is that it scores less, "at worst" would be read the wrong way round.
        return f"{'at the highest' if row['test'] == 'less' else 'at worst'}, {clause}"

    @property
    def sentence(self) -> str:
        """`worst`, with a capital unless it starts with a policy's name."""
        clause, is_named = self.worst, self.worst.startswith(f"{self.rows[0]['policy']} ")
        return f"{clause if is_named else clause[0].upper() + clause[1:]}."

    @property
    def _rival_in_words(self) -> str:
        """`versus` lists what differs: a policy, then coordinates as AXIS=VALUE, then a metric."""
        named = (name for name in self.policies if f"{self.rival}, ".startswith(f"{name}, "))
        policy = max(named, key=len, default="")
        rest = self.rival.removeprefix(policy).removeprefix(", ")
        who = marked(policy, self.rows[0]["versus_privilege"])
        if "=" in rest:
            return f"{who or 'itself'} at {rest}"
        return ", ".join(filter(None, [who, rest]))


def gates_of(record: Row) -> list[GateResult]:
    """From the content of verdict.json."""
    varying = [axis for axis, values in record["grid"].items() if len(values) > 1]
    policies, gates = list(map(str, record["grid"]["policy"])), []
    for name, outcome in record["gates"].items():
        rows = sorted((r for r in record["comparisons"] if r["gate"] == name), key=_favour)
        measure, published = Measure.of(record, rows[0]["metric"]), record["published"].get(name)
        gates.append(GateResult(name, outcome, measure, rows, varying, published, policies))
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
        means=f"{number(row['mean'])} against {number(row['versus_mean'])}" if has_means else "",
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
