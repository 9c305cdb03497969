"""A gate's comparisons, in words."""

import math
from dataclasses import dataclass

from overwinter.report.quantities import Measure, Row, coordinate, is_known, number
from overwinter.report.style import marked

WORST_FIRST = ("FAIL", "INCONCLUSIVE", "PASS")


@dataclass(frozen=True)
class Compared:
    """One comparison, as the cells of a table."""

    who: str
    means: str
    figure: str
    p_holm: str
    outcome: str
    note: str


@dataclass(frozen=True)
class Gated:
    name: str
    outcome: str
    measure: Measure
    rows: list[Row]  # its comparisons, the least favourable first
    axes: list[str]  # those that vary
    published: Row | None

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
            return f"{metric} of {who}: {row['note'] or 'a measured time'}"
        rival = marked(row["versus"], row["versus_privilege"])
        rival = f"itself at {rival}" if "=" in rival else rival
        if ", less the same at " in row["claim"]:
            change = self.measure.amount(row["difference"])
            clause = f"the difference in {metric} changes by {change} for {who}"
        elif row["claim"].startswith("ratio"):
            clause = f"{who} has {self.value} times the {metric} of {rival}"
        elif row["versus"]:
            clause = f"{who} is {self.lead} {rival} in {metric}"
        else:
            clause = f"{who} has {self.value} for {metric}"
        # If the claim is that it scores less, "at worst" would be read the wrong way round.
        opening = "at the highest" if row["test"] == "less" else "at worst"
        return f"{opening}, {clause}" if len(self.rows) > 1 else clause


def gates_of(record: Row) -> list[Gated]:
    """From the content of verdict.json."""
    varying = [axis for axis, values in record["grid"].items() if len(values) > 1]
    gates = []
    for name, outcome in record["gates"].items():
        rows = sorted((r for r in record["comparisons"] if r["gate"] == name), key=_favour)
        measure = Measure.of(record, rows[0]["metric"])
        gates.append(Gated(name, outcome, measure, rows, varying, record["published"].get(name)))
    return gates


def in_words(row: Row, axes: list[str]) -> Compared:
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
    return Compared(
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
