"""The policies of a study in order of one metric, from its summary.csv."""

import csv
from collections import defaultdict
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from overwinter.report.quantities import Measure, Row, coordinate
from overwinter.report.style import marked
from overwinter.report.typeset import unescaped

Scenario = tuple[str, ...]  # the coordinates other than the policy, in words
_MOST_METRICS = 2


class Ranked(NamedTuple):
    policy: str
    privilege: str
    means: dict[Scenario, float]

    @property
    def name(self) -> str:
        return marked(self.policy, self.privilege)

    @property
    def mean(self) -> float:
        return fmean(self.means.values())


@dataclass(frozen=True)
class Ranking:
    measure: Measure
    policies: list[Ranked]  # the best first, all over the same scenarios

    @property
    def contenders(self) -> list[Ranked]:
        """Those with no privilege, which an agent could really run. If there are none, all."""
        return [each for each in self.policies if not each.privilege] or self.policies

    @property
    def scenarios(self) -> list[Scenario]:
        return list(self.policies[0].means)

    def worst_case(self, policy: Ranked) -> tuple[float, Ranked, str] | None:
        """Where it does worst against another contender: the difference, the rival, the place."""
        cases = [
            (policy.means[scenario] - rival.means[scenario], rival, ", ".join(scenario))
            for rival in self.contenders
            for scenario in self.scenarios
            if rival.policy != policy.policy
        ]
        sign = -1 if self.measure.lower_is_better else 1
        return min(cases, key=lambda case: sign * case[0], default=None)


def read_rows(path: Path) -> list[dict[str, str]]:
    """The rows of one of our CSV files, or none if it is absent or unreadable."""
    try:
        with path.open(encoding="utf-8", newline="") as file:
            rows = csv.DictReader(file, restval="")
            return [{key: unescaped(row[key]) for key in rows.fieldnames or ()} for row in rows]
    except (OSError, ValueError, csv.Error):
        return []


def read_summary(record: Row, path: Path) -> list[dict[str, str]]:
    """No rows if it is damaged, so that one study's file cannot fail the whole report."""
    rows = read_rows(path)
    try:
        for row in rows:
            float(row["mean"] or 0)
    except (KeyError, ValueError):
        return []
    return rows if rows and rows[0].keys() >= {*record["grid"], "metric", "privilege"} else []


def main_metrics(record: Row, summary: list[dict[str, str]]) -> list[str]:
    """Those that have a mean: the ones that the verdict labels, and then the rest."""
    measured = dict.fromkeys(row["metric"] for row in summary if row["mean"])
    return [name for name in {**record.get("metrics", {}), **measured} if name in measured]


def main_rankings(record: Row, summary: list[dict[str, str]]) -> list[Ranking]:
    """By the first metrics that the verdict labels, or else by the first that have a mean."""
    names = main_metrics(record, summary)
    labelled = [name for name in names if name in record.get("metrics", ())]
    ranked = (rank(record, summary, name) for name in labelled or names)
    return list(islice(filter(None, ranked), _MOST_METRICS))


def rank(record: Row, summary: list[dict[str, str]], metric: str) -> Ranking | None:
    """Only scenarios in which all policies have a mean count. With no such scenario, None."""
    axes = [a for a, values in record["grid"].items() if a != "policy" and len(values) > 1]
    means: dict[tuple[str, str], dict[Scenario, float]] = defaultdict(dict)
    for row in summary:
        if row["metric"] == metric and row["mean"]:
            scenario = tuple(coordinate(axis, row[axis]) for axis in axes)
            means[row["policy"], row["privilege"]][scenario] = float(row["mean"])
    first = next(iter(means.values()), {})
    shared = [scenario for scenario in first if all(scenario in each for each in means.values())]
    if not shared:
        return None
    measure = Measure.of(record, metric)
    policies = [Ranked(*who, {s: each[s] for s in shared}) for who, each in means.items()]
    policies.sort(key=lambda each: each.mean, reverse=not measure.lower_is_better)
    return Ranking(measure, policies)
