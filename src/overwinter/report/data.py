"""A study's tables, and how to name and split them for a figure."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from overwinter.analysis.summary import across_seeds
from overwinter.report.quantities import number
from overwinter.report.style import Appearance, marked, nth_appearance, policy_appearances
from overwinter.study.figures import SEED
from overwinter.study.gates import Gate, curve_point
from overwinter.study.grid import NO_SCHEDULE
from overwinter.worlds.labels import Labels


@dataclass(frozen=True, eq=False)
class StudyData:
    description: Labels
    evidence: str
    axes: Sequence[str]
    gates: Mapping[str, Gate]
    runs: pd.DataFrame
    tests: pd.DataFrame
    curves_file: Path
    status: str = ""  # the verdict, and whether it is registered
    lacking: Sequence[str] = ()  # sentences on policies that ran without what they require

    def means(self, runs: pd.DataFrame, metric: str, by_seed: bool = False) -> pd.DataFrame:
        """A row for each grid point, or for each cell."""
        keys = [*self.axes, SEED] if by_seed else self.axes
        table = across_seeds(runs, keys, metric, self.description.metrics[metric].limits)
        if by_seed:
            table.insert(len(keys), "sample", [self.name(SEED, seed) for seed in table[SEED]])
        return table

    def extremes(self, means: pd.DataFrame, axis: str, label: str) -> str:
        """A sentence on the values of `axis` whose drawn points are highest and lowest."""
        levels = means.groupby(axis, sort=False)["mean"].mean().dropna().round(9)
        if levels.empty:
            return f"{label} is undefined here."
        if levels.min() == levels.max():
            ends = dict.fromkeys(map(number, (means["mean"].min(), means["mean"].max())))
            tie = f", with the same mean for all {len(levels)}" if len(levels) > 1 else ""
            return f"{label}: {' to '.join(ends)}{tie}."
        high, low = (self.phrase(axis, value) for value in (levels.idxmax(), levels.idxmin()))
        average = ", on average over the points drawn" if len(means) > len(levels) else ""
        return (
            f"{label}{average}: from {number(levels.max())} for {high} "
            f"down to {number(levels.min())} for {low}."
        )

    def curve(self, name: str) -> pd.DataFrame:
        return pd.read_parquet(self.curves_file, filters=[("curve", "==", name)])

    def values(self, axis: str, among: pd.DataFrame) -> list[Any]:
        """In the order of the study file."""
        present = set(among[axis])
        return [value for value in self.runs[axis].unique().tolist() if value in present]

    def panels(
        self, rows: pd.DataFrame, drawn: Sequence[str]
    ) -> Iterator[tuple[str, pd.DataFrame]]:
        """The rows for each combination of the axes that vary and are not `drawn`."""
        others = [axis for axis in self.axes if axis not in drawn and rows[axis].nunique() > 1]
        if not others:
            yield "", rows
            return
        for _, panel in rows.groupby(others, sort=False):
            yield self.coordinates(panel.iloc[0], others), panel

    def coordinates(self, row: "pd.Series[Any]", axes: Sequence[str]) -> str:
        named = (axis for axis in axes if (axis, row[axis]) != ("schedule", NO_SCHEDULE))
        return ", ".join(self.phrase(axis, row[axis]) for axis in named)

    def phrase(self, axis: str, value: Any) -> str:
        """A coordinate that can stand alone."""
        if axis == "budget":
            return f"{value:,} {self.description.budget_unit}"
        if "." in axis:
            return f"{axis.partition('.')[2].replace('_', ' ')} {self.name(axis, value)}"
        return self.name(axis, value)

    def name(self, axis: str, value: Any) -> str:
        """A coordinate, for where its axis is already named."""
        if axis == "policy":
            return marked(value, self._privileges[value])
        if axis == SEED:
            return self.description.seed_names.get(value, f"seed {value}")
        if pd.api.types.is_number(value) and not pd.api.types.is_bool(value):
            return f"{value:,.10g}"
        return str(value)

    def metric_label(self, metric: str) -> str:
        if point := curve_point(metric):
            return f"{self.description.curves[point[0]].y}, at {point[1]:g}"
        return self.description.metrics[metric].label

    def axis_label(self, axis: str) -> str:
        if axis == "budget":
            return f"Budget ({self.description.budget_unit})"
        plain = axis.rpartition(".")[2].replace("_", " ").capitalize()
        return self.description.axis_labels.get(axis, plain)

    def look(self, axis: str, value: Any) -> Appearance:
        if axis == "policy":
            return self._policy_appearances[value]
        return nth_appearance(self.runs[axis].unique().tolist().index(value))

    @cached_property
    def _privileges(self) -> dict[str, str]:
        return dict(zip(self.runs["policy"], self.runs["privilege"], strict=True))

    @cached_property
    def _policy_appearances(self) -> dict[str, Appearance]:
        about = self.description
        return policy_appearances(list(self._privileges), about.colour_order, about.own_policies)


def selected(rows: pd.DataFrame, where: Mapping[str, Sequence[Any]]) -> pd.DataFrame:
    for axis, values in where.items():
        rows = rows[rows[axis].isin(values)]
    return rows
