"""Retention and active work against budget, with the target and the decision."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from overwinter.advice.families.decision import Decision, Scores
from overwinter.advice.families.wording import sentence
from overwinter.analysis.summary import across_seeds
from overwinter.report.canvas import Canvas, label, say_if_empty
from overwinter.report.data import StudyData

_PANELS = {"retention": "Retention after a long silence", "active": "Active work"}
_TARGET: dict[str, Any] = {"color": "black", "linestyle": ":", "linewidth": 1}
_OTHERS: dict[str, Any] = {"color": "#c8c8c8", "linewidth": 0.8}
CHOICE: dict[str, Any] = {"color": "black", "marker": "o", "ms": 13, "mfc": "none", "ls": "none"}
COLUMNS = ["policy", "budget", "metric", "mean", "ci_low", "ci_high"]


def draw_advice(survey: Scores, closer: Scores, decision: Decision, data: StudyData) -> Figure:
    """`data` is that of the closer look."""
    canvas = Canvas(len(_PANELS), size=(4.4, 3.4), share_y=True)
    policy, budget = decision.option
    target = f"{100 * decision.target:g}%"
    budgets = sorted(survey.runs["budget"].unique())
    for axes, (metric, title) in zip(canvas.axes, _PANELS.items(), strict=True):
        label(axes, title, data.axis_label("budget"), "Needs that are in context")
        if closer.runs[metric].isna().all():
            say_if_empty(axes)
            continue
        _lines(canvas, axes, metric, survey, closer, data)
        axes.plot(budget, closer.estimate(metric, decision.option).mean, **CHOICE)
        axes.set_xscale("log")
        axes.set_xticks(budgets, [f"{each:,}" for each in budgets])
        axes.set_xticks([], minor=True)
        axes.set_ylim(-0.03, 1.05)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    canvas.axes[0].axhline(decision.target, **_TARGET)
    if survey.runs["policy"].nunique() > closer.runs["policy"].nunique():
        canvas.add_to_legend("other policies", **_OTHERS)
    canvas.add_to_legend(f"target, {target}", **_TARGET)
    canvas.add_to_legend("decision" if decision.reached else "closest", **CHOICE | {"ms": 9})
    title = f"{policy} with {budget:,} tokens reaches" if decision.reached else "No policy reaches"
    seeds = closer.runs["seed"].nunique()
    marks = f"mean and 95% interval over {seeds} seeds" if seeds > 1 else "a fresh seed"
    method = f"Real order of work. Markers: {marks}. Elsewhere, one seed."
    numbers = [
        across_seeds(each.runs, COLUMNS[:2], metric).assign(metric=metric)
        for each in (closer, survey)
        for metric in _PANELS
    ]
    canvas.record(pd.concat(numbers)[COLUMNS].drop_duplicates(COLUMNS[:3]))
    title = f"{title} {target} retention"
    return canvas.finish(title, data, closer.runs, method, sentence(decision))


def _lines(
    canvas: Canvas, axes: Axes, metric: str, survey: Scores, closer: Scores, data: StudyData
) -> None:
    shortlist = closer.runs["policy"].unique()
    for _, rows in survey.runs[~survey.runs["policy"].isin(shortlist)].groupby("policy"):
        axes.plot(rows["budget"], rows[metric], **_OTHERS)
    for policy in shortlist:
        coarse, fine = (
            across_seeds(each.runs[each.runs["policy"] == policy], ["budget"], metric)
            for each in (survey, closer)
        )
        line = pd.concat([fine, coarse]).drop_duplicates("budget").sort_values("budget")
        look = data.look("policy", policy)
        axes.plot(line["budget"], line["mean"], color=look.colour, ls=look.dashes)
        reach = fine["ci_high"] - fine["mean"]
        axes.errorbar(fine["budget"], fine["mean"], reach, **look.dot())
        canvas.add_to_legend(policy, **look.line())
