"""From runs tables to a decision."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from overwinter.advice.families.budgets import Budgets
from overwinter.advice.families.scale import METRICS
from overwinter.advice.options import Estimate, Option
from overwinter.analysis.statistics import interval
from overwinter.analysis.summary import across_seeds

TOLERABLE_COST = 0.05
_CONTENDERS = 3


@dataclass(frozen=True, eq=False)
class Scores:
    runs: pd.DataFrame  # rescaled

    @cached_property
    def means(self) -> pd.DataFrame:
        """With `assured`: the low end of retention's interval, or one seed's own value."""
        keys = ["policy", "budget"]
        means = self.runs.groupby(keys, as_index=False, sort=False)[list(METRICS)].mean()
        low = across_seeds(self.runs, keys, "retention")["ci_low"]
        return means.assign(assured=low.fillna(means["retention"]))

    def reaches(self, target: float) -> bool:
        return bool((self.means["assured"] >= target).any())

    def ranking(self, target: float) -> pd.DataFrame:
        """Each policy once, best first: at the smallest budget that reaches the target, with ties
        going to the better on all tasks, or else at the budget where it comes closest."""
        means = self.means.assign(reaches=lambda rows: rows["assured"] >= target)
        reaching = means[means["reaches"]].sort_values(
            ["budget", "overall"], ascending=[True, False]
        )
        short = means[~means["reaches"]].sort_values(
            ["retention", "budget", "overall"], ascending=[False, True, False]
        )
        return pd.concat([reaching, short]).drop_duplicates("policy", ignore_index=True)

    def busiest(self, budget: int) -> str | None:
        """The policy that serves active work best at a budget, if the log has active work."""
        means = self.means.dropna(subset="active")
        means = means[means["budget"] == budget]
        return str(means.nlargest(1, "active")["policy"].iloc[0]) if len(means) else None

    def active_peak(self) -> tuple[Option, float]:
        """The best that active work is served by any policy at any budget."""
        best = self.means.sort_values("active", ascending=False, kind="stable").iloc[0]
        return Option(best["policy"], int(best["budget"])), float(best["active"])

    def estimate(self, metric: str, option: Option, minus: str | None = None) -> Estimate:
        """With `minus`, the difference from that policy at the same budget, seed by seed."""
        rows = self.runs[self.runs["budget"] == option.budget]
        by_policy = rows.pivot_table(metric, "seed", "policy", dropna=False)
        values = (by_policy[option.policy] - (by_policy[minus] if minus else 0)).dropna()
        if len(values) < 2:
            return Estimate(values.mean(), float("nan"), float("nan"))
        return Estimate(values.mean(), *interval(values.to_numpy(float)))

    def measures(self, option: Option, returns: int) -> dict[str, Estimate]:
        """Retention's interval allows for how few the returns are, as well as for the seeds."""
        mean, low, high = self.estimate("retention", option)
        least, most = _exact_interval(mean, returns)
        retention = Estimate(mean, float(np.fmin(low, least)), float(np.fmax(high, most)))
        both = {"retention": retention, "active": self.estimate("active", option)}
        return {name: Estimate(*np.clip(each, 0, 1).tolist()) for name, each in both.items()}

    def shares(self, option: Option) -> dict[str, float]:
        return {"retention": self.estimate("retention", option).mean}

    def options(self) -> list[Option]:
        ranked = self.means.sort_values(["budget", "overall"], ascending=[True, False])
        return list(map(Option, ranked["policy"], ranked["budget"].tolist()))


def _exact_interval(share: float, count: int) -> tuple[float, float]:
    """Clopper and Pearson's, which errs on the wide side where a return can be kept in part."""
    kept = min(max(share, 0), 1) * count
    low = betaincinv(kept, count - kept + 1, 0.025) if kept > 0 else 0
    return float(low), float(betaincinv(kept + 1, count - kept, 0.975) if kept < count else 1)


def shortlist(survey: Scores, target: float, always: Sequence[str]) -> tuple[list[str], int]:
    """The policies that deserve a closer look, with those to compare them with, and where."""
    ranking = survey.ranking(target)
    budget = int(ranking["budget"].iloc[0])
    policies = [*ranking["policy"].iloc[:_CONTENDERS], survey.busiest(budget), *always]
    return [policy for policy in dict.fromkeys(policies) if policy], budget


def widening_looks(
    survey: Scores, target: float, ladder: Budgets, always: Sequence[str]
) -> Iterator[tuple[list[str], list[int]]]:
    """Policies and budgets to try. The survey's one seed may have been lucky, so each further look
    adds the next budget at which it reached the target."""
    policies: list[str] = []
    budgets: list[int] = []
    while not budgets or survey.reaches(target):
        names, near = shortlist(survey, target, always)
        policies = list(dict.fromkeys([*policies, *names]))
        budgets = sorted({*budgets, *ladder.around(near)})
        yield policies, budgets
        survey = Scores(survey.runs[survey.runs["budget"] > near])


@dataclass(frozen=True)
class Decision:
    target: float
    reached: bool
    option: Option  # the one to take, or else the one that comes closest
    retention: Estimate
    returns: int  # that it was measured on
    baseline: Estimate  # its retention at the same budget
    baseline_best: tuple[Option, float, bool]  # in the survey, and whether that reaches the target
    smaller: int | None  # the next budget down that was tried
    largest: int  # of all that were tried
    active: Estimate | None  # if the log has active work
    against: dict[str, Estimate]  # active work, minus that of the best for it and of the baseline
    active_peak: tuple[Option, float]  # in the survey
    gentler: Option | None  # another way to the target, if `option` costs active work dearly


def decide(survey: Scores, closer: Scores, target: float, baseline: str, returns: int) -> Decision:
    best = closer.ranking(target).iloc[0]
    option = Option(best["policy"], int(best["budget"]))
    busiest = closer.busiest(option.budget)
    rivals = [busiest, baseline] if busiest else []
    against = {
        rival: closer.estimate("active", option, rival)
        for rival in rivals
        if rival != option.policy
    }
    is_costly = any(each.mean < -TOLERABLE_COST for each in against.values())
    budgets = pd.concat([survey.runs["budget"], closer.runs["budget"]])
    smaller = budgets[budgets < option.budget]
    own = survey.ranking(target).set_index("policy").loc[baseline].to_dict()
    return Decision(
        target=target,
        reached=bool(best["reaches"]),
        option=option,
        retention=closer.measures(option, returns)["retention"],
        returns=returns,
        baseline=closer.estimate("retention", option._replace(policy=baseline)),
        baseline_best=(Option(baseline, int(own["budget"])), own["retention"], own["reaches"]),
        smaller=int(smaller.max()) if len(smaller) else None,
        largest=int(budgets.max()),
        active=closer.estimate("active", option) if busiest else None,
        against=against,
        active_peak=survey.active_peak(),
        gentler=(_gentler(closer, target) or _gentler(survey, target)) if is_costly else None,
    )


def _gentler(scores: Scores, target: float) -> Option | None:
    means = scores.means
    cost = means.groupby("budget")["active"].transform("max") - means["active"]
    fitting = means[(means["assured"] >= target) & (cost <= TOLERABLE_COST)]
    ranked = fitting.sort_values(["budget", "overall"], ascending=[True, False])
    return Option(ranked["policy"].iloc[0], int(ranked["budget"].iloc[0])) if len(ranked) else None
