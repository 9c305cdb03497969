"""Hits on one log, beside those with no budget, with intervals from its stretches of time."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from overwinter.advice.record import Estimate, Option
from overwinter.advice.studies import Tables
from overwinter.analysis.statistics import interval
from overwinter.arrays import Floats
from overwinter.live.settings import UNBOUNDED

YARDSTICK = Option("unlimited", UNBOUNDED)
ALL, RETURNS = METRICS = "overall", "post_reactivation"
_CURVES = {ALL: "progress", RETURNS: "progress_on_returns", "retention": "retention"}


def ratio(top: Floats, bottom: Floats, widening: float = 1) -> Estimate:
    """Of two sums over stretches, with a 95% interval by the delta method."""
    if not bottom.sum():
        return Estimate(np.nan, np.nan, np.nan)
    mean = float(top.sum() / bottom.sum())
    if len(top) < 2:
        return Estimate(mean, np.nan, np.nan)
    _, reach = interval((top - mean * bottom) / bottom.mean())
    # Stretches that agree give no certainty: this is the reach if every task agreed.
    reach = widening * max(reach, 1 - 0.025 ** (1 / float(bottom.sum())))
    return Estimate(mean, mean - reach, mean + reach)


@dataclass(frozen=True, eq=False)
class Hits:
    runs: pd.DataFrame
    curves: pd.DataFrame
    at_hand: bool  # a hit is a needed note that is held, whether it is shown or not

    def beside(self, tables: Tables) -> "Hits":
        """With the cells of another study of the same log."""
        runs, curves = pd.concat([self.runs, tables.runs]), pd.concat([self.curves, tables.curves])
        return replace(self, runs=runs, curves=curves)

    @cached_property
    def later(self) -> "Hits":
        """On the last third of the log."""
        ends = self._points(ALL, YARDSTICK)[0]
        start = ends[2 * len(ends) // 3] if len(ends) else 0
        return replace(self, curves=self.curves[self.curves["x"] >= start])

    @cached_property
    def options(self) -> list[Option]:
        """The smallest budget first, and within one the best on all tasks."""
        bounded = (each for each in self._by_option if each != YARDSTICK)
        return sorted(bounded, key=lambda each: (each.budget, -self.found(ALL, each)))

    @property
    def budgets(self) -> list[int]:
        return sorted({option.budget for option in self.options})

    @property
    def policies(self) -> list[str]:
        """The best first, by their shares of all tasks and of returns, over the budgets."""
        totals: dict[str, float] = {}
        for option in self.options:
            shares = [self.share(metric, option).mean for metric in METRICS]
            totals[option.policy] = totals.get(option.policy, 0) + float(np.nansum(shares))
        return sorted(totals, key=lambda policy: -totals[policy])

    @property
    def peak(self) -> int:
        """The most tokens that the notes take with no budget."""
        return int(self.value("peak_tokens", YARDSTICK))

    def value(self, metric: str, option: Option) -> float:
        return float(self._by_option[option].get(metric, np.nan))

    def counts(self, metric: str, option: Option = YARDSTICK) -> tuple[Floats, Floats]:
        """Hits and tasks, by stretch."""
        _, y, n = self._points(metric, option)
        return y * n, n

    def tasks(self, metric: str) -> int:
        return int(self.counts(metric)[1].sum())

    def found(self, metric: str, option: Option = YARDSTICK) -> float:
        return round(float(self.counts(metric, option)[0].sum()), 6)

    def found_by_silence(self, option: Option = YARDSTICK) -> tuple[Floats, Floats]:
        """Rounded lengths of silence, in rows, and the hits after each."""
        x, y, n = self._points("retention", option)
        return x, y * n

    def rate(self, metric: str, option: Option, widening: float = 1) -> Estimate:
        return Estimate(*np.clip(ratio(*self.counts(metric, option), widening), 0, 1).tolist())

    def share(self, metric: str, option: Option, widening: float = 1) -> Estimate:
        """Of the hits with no budget. It can pass 1, since fewer notes are easier to search."""
        return ratio(self.counts(metric, option)[0], self.counts(metric)[0], widening)

    def measures(self, option: Option) -> dict[str, Estimate]:
        measures = {metric: self.rate(metric, option) for metric in METRICS}
        measures |= {f"{metric}_of_unlimited": self.share(metric, option) for metric in METRICS}
        # The next stretch of work is as uncertain again as the one that was measured.
        measures["later"] = self.later.rate(ALL, option, np.sqrt(2))
        measures["later_of_unlimited"] = self.later.share(ALL, option, np.sqrt(2))
        held, shown = self.value("held", option), self.value("overall", option)
        losses = {
            "never_seen": 1 - self.value("held", YARDSTICK),
            "not_held": self.value("held", YARDSTICK) - held,
            "not_found": (1 if self.at_hand else held) - shown,
        }
        return measures | {name: Estimate(v, np.nan, np.nan) for name, v in losses.items()}

    def _curve(self, metric: str) -> str:
        return f"{_CURVES[metric]}_held" if self.at_hand else _CURVES[metric]

    def _points(self, metric: str, option: Option) -> Floats:
        return self._by_curve.get((*option, self._curve(metric)), np.empty((3, 0)))

    @cached_property
    def _by_option(self) -> dict[Option, dict[Hashable, Any]]:
        return {Option(row["policy"], row["budget"]): row for row in self.runs.to_dict("records")}

    @cached_property
    def _by_curve(self) -> dict[object, Floats]:
        groups = self.curves.groupby(["policy", "budget", "curve"])
        return {key: points[["x", "y", "n"]].to_numpy(float).T for key, points in groups}
