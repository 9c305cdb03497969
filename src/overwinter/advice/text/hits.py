"""Hit rates on one log, with intervals from its stretches of time, and the decision."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from overwinter.advice.options import Estimate, Option
from overwinter.advice.returns import LEAST_LATER, LEAST_RETURNS
from overwinter.advice.studies import Tables
from overwinter.analysis.statistics import interval
from overwinter.arrays import Floats

YARDSTICK = "unlimited"
CURVES = {"overall": "progress", "post_reactivation": "progress_on_returns"}
_ROUNDING = 1e-12
_ONE_CALL = 1.05  # a policy that tries more contexts a task shows more than `top_k` notes


def ratio(top: Floats, bottom: Floats) -> Estimate:
    """Of two sums over stretches, with a 95% interval by the delta method."""
    if not bottom.sum():
        return Estimate(np.nan, np.nan, np.nan)
    mean = float(top.sum() / bottom.sum())
    if len(top) < 2:
        return Estimate(mean, np.nan, np.nan)
    residuals = (top - mean * bottom) / bottom.mean()
    if np.ptp(residuals) < _ROUNDING:  # so many agreeing tasks, and no certainty
        reach = 1 - 0.025 ** (1 / float(bottom.sum()))
        return Estimate(mean, mean - reach, mean + reach)
    return Estimate(mean, *interval(mean + residuals))


@dataclass(frozen=True, eq=False)
class Hits:
    runs: pd.DataFrame
    curves: pd.DataFrame
    least_found: float = LEAST_RETURNS  # with fewer found by unlimited memory, returns cannot count

    @property
    def found_returns(self) -> int:
        return int(self._counts("post_reactivation", self.yardstick)[0].sum())

    @property
    def counts_returns(self) -> bool:
        return self.found_returns >= self.least_found

    @property
    def everyday(self) -> "Hits":
        """As if returns did not matter."""
        return replace(self, least_found=np.inf)

    @cached_property
    def budgets(self) -> list[int]:
        return sorted(self.runs[self.runs["policy"] != YARDSTICK]["budget"].unique().tolist())

    @cached_property
    def policies(self) -> list[str]:
        """The best first, by their mean over the budgets."""
        means = self.runs.groupby("policy", sort=False)["overall"].mean()
        ranked = means.sort_values(ascending=False, kind="stable").index
        return [str(policy) for policy in ranked if policy != YARDSTICK]

    @property
    def stretches(self) -> int:
        return len(self._counts("overall", self.yardstick)[0])

    @property
    def yardstick(self) -> Option:
        return Option(YARDSTICK, int(self.runs[self.runs["policy"] == YARDSTICK]["budget"].min()))

    def value(self, metric: str, option: Option) -> float:
        return float(self._by_option.loc[option, metric])  # type: ignore[arg-type]

    def makes_one_call(self, option: Option) -> bool:
        return self.value("calls_per_task", option) <= _ONE_CALL

    def rate(self, metric: str, option: Option) -> Estimate:
        return Estimate(*np.clip(ratio(*self._counts(metric, option)), 0, 1).tolist())

    def lead(self, metric: str, option: Option, rival: Option) -> Estimate:
        (own, tasks), (theirs, _) = self._counts(metric, option), self._counts(metric, rival)
        return Estimate(*np.clip(ratio(own - theirs, tasks), -1, 1).tolist())

    def of_unlimited(self, option: Option, metric: str = "overall") -> Estimate:
        return ratio(self._counts(metric, option)[0], self._counts(metric, self.yardstick)[0])

    def measures(self, option: Option) -> dict[str, Estimate]:
        rates = {metric: self.rate(metric, option) for metric in CURVES}
        return rates | {f"{m}_of_unlimited": self.of_unlimited(option, m) for m in CURVES}

    def shares(self, option: Option) -> dict[str, float]:
        shares = {metric: self.of_unlimited(option, metric).mean for metric in CURVES}
        return shares if self.counts_returns else shares | {"post_reactivation": np.nan}

    def reaches(self, option: Option, target: float) -> bool:
        """On all tasks, with the whole interval. Returns are far fewer, so their mean must do."""
        if self.shares(option)["post_reactivation"] < target - _ROUNDING:
            return False
        mean, low, _ = self.of_unlimited(option)
        return (mean if target == 1 else low) >= target - _ROUNDING  # no interval ends at 100%

    def options(self) -> list[Option]:
        every = (Option(policy, budget) for budget in self.budgets for policy in self.policies)
        usable = filter(self.makes_one_call, every)
        return sorted(usable, key=lambda each: (each.budget, -self.rate("overall", each).mean))

    def decide(self, target: float) -> Option:
        """The best policy at the smallest budget that reaches the target, or else the closest."""
        options = self.options()
        reaching = (option for option in options if self.reaches(option, target))
        return next(reaching, None) or max(options, key=self._weakest_share)

    def shortlist(self, target: float, always: Sequence[str]) -> list[str]:
        """The first two to reach the target, and the best on all tasks and on returns."""
        options = self.options()
        first = dict.fromkeys(each.policy for each in options if self.reaches(each, target))
        usable = self.runs[self.runs["policy"].isin([each.policy for each in options])]
        means = usable.groupby("policy", sort=False)[list(CURVES)].mean().fillna(0)
        best = [self.decide(target).policy, *list(first)[:2], *map(str, means.idxmax())]
        return list(dict.fromkeys([*best, *always]))

    def after(self, task: int) -> "Hits":
        """On the stretches from this task on."""
        return Hits(self.runs, self.curves[self.curves["x"] > task], LEAST_LATER)

    def with_yardstick_for(self, tables: Tables) -> "Hits":
        """Another study's hits, against this one's unlimited memory."""
        runs, curves = (
            pd.concat([theirs, own[own["policy"] == YARDSTICK]])
            for theirs, own in zip(tables, (self.runs, self.curves), strict=True)
        )
        return Hits(runs, curves, LEAST_LATER)

    def _weakest_share(self, option: Option) -> float:
        shares = self.shares(option).values()
        return min((share for share in shares if not np.isnan(share)), default=0)

    def _counts(self, metric: str, option: Option) -> tuple[Floats, Floats]:
        """Hits and tasks, by stretch."""
        return self._by_curve.get((*option, CURVES[metric]), (np.empty(0), np.empty(0)))

    @cached_property
    def _by_option(self) -> pd.DataFrame:
        return self.runs.set_index(["policy", "budget"])

    @cached_property
    def _by_curve(self) -> dict[object, tuple[Floats, Floats]]:
        return {
            key: ((rows["y"] * rows["n"]).round().to_numpy(float), rows["n"].to_numpy(float))
            for key, rows in self.curves.groupby(["policy", "budget", "curve"])
        }
