"""Measured hits against budget, beside those with no budget, with the decision."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from overwinter.advice.decision import Judge
from overwinter.advice.hits import ALL, RETURNS, YARDSTICK
from overwinter.advice.record import Advice, Option
from overwinter.report.canvas import Canvas, label, say_if_empty
from overwinter.report.data import StudyData

_PANELS = {ALL: "All tasks", RETURNS: "Returns after a long silence"}
_CHOICE: dict[str, Any] = {"color": "black", "marker": "o", "ms": 13, "mfc": "none", "ls": "none"}
_UNBOUNDED: dict[str, Any] = {"color": "black", "linestyle": "--", "lw": 1}
_COLUMNS = ["policy", "budget", "metric", "mean", "ci_low", "ci_high"]


def draw_hits(judge: Judge, advice: Advice, data: StudyData) -> Figure:
    hits, option, budgets = judge.hits, judge.choice, judge.hits.budgets
    canvas = Canvas(len(_PANELS), size=(4.4, 3.4), share_y=True)
    for axes, (metric, title) in zip(canvas.axes, _PANELS.items(), strict=True):
        label(
            axes, title, data.axis_label("budget"), "Needed notes held" if hits.at_hand else "Hits"
        )
        if not hits.tasks(metric):
            say_if_empty(axes)
            continue
        for policy in hits.policies:
            mean, low, high = np.array([hits.rate(metric, Option(policy, b)) for b in budgets]).T
            look = data.look("policy", policy)
            axes.plot(budgets, mean, **look.line())
            if policy == option.policy:
                axes.fill_between(budgets, low, high, color=look.colour, alpha=0.13, lw=0)
            canvas.add_to_legend(policy, **look.line())
        axes.axhline(hits.rate(metric, YARDSTICK).mean, **_UNBOUNDED)
        axes.plot(option.budget, hits.rate(metric, option).mean, **_CHOICE)
        axes.set_xscale("log")
        axes.set_xticks(budgets, [f"{each:,}" for each in budgets])
        axes.set_xticks([], minor=True)
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    canvas.axes[0].set_ylim(0, 1.05)
    canvas.add_to_legend(f"no budget ({hits.peak:,} tokens)", **_UNBOUNDED)
    canvas.add_to_legend("decision" if advice.decision else "closest", **_CHOICE | {"ms": 9})
    drawn = [*hits.options, YARDSTICK]
    rows = [(*each, metric, *hits.rate(metric, each)) for each in drawn for metric in _PANELS]
    canvas.record(pd.DataFrame(rows, columns=_COLUMNS))
    title = "This log allows no decision" if advice.missing else advice.sentence.split(". Try")[0]
    method = f"Band: 95% interval over {len(hits.counts(ALL)[0])} stretches of time."
    return canvas.finish(title.rstrip("."), data, data.runs, method)
