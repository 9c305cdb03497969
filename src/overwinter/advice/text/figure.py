"""Measured hits against budget, beside unlimited memory, with the decision."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from overwinter.advice.families.figure import CHOICE, COLUMNS
from overwinter.advice.options import Option
from overwinter.advice.record import Advice
from overwinter.advice.text.hits import YARDSTICK, Hits
from overwinter.report.canvas import Canvas, label, say_if_empty
from overwinter.report.data import StudyData

_PANELS = {"overall": "All tasks", "post_reactivation": "Returns after a long silence"}


def draw_hits(hits: Hits, option: Option, target: float, advice: Advice, data: StudyData) -> Figure:
    canvas, budgets = Canvas(len(_PANELS), size=(4.4, 3.4), share_y=True), hits.budgets
    for axes, (metric, title) in zip(canvas.axes, _PANELS.items(), strict=True):
        label(axes, title, data.axis_label("budget"), "Hits")
        if hits.runs[metric].isna().all():
            say_if_empty(axes)
            continue
        for policy in hits.policies:
            mean, low, high = np.array([hits.rate(metric, Option(policy, b)) for b in budgets]).T
            look = data.look("policy", policy)
            axes.plot(budgets, mean, **look.line())
            if policy == option.policy:
                axes.fill_between(budgets, low, high, color=look.colour, alpha=0.13, lw=0)
            canvas.add_to_legend(policy, **look.line())
        axes.axhline(hits.value(metric, hits.yardstick), color="black", linestyle="--", lw=1)
        axes.plot(option.budget, hits.value(metric, option), **CHOICE)
        axes.set_xscale("log")
        axes.set_xticks(budgets, [f"{each:,}" for each in budgets])
        axes.set_xticks([], minor=True)
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    canvas.axes[0].set_ylim(bottom=0)
    canvas.add_to_legend(data.name("policy", YARDSTICK), color="black", linestyle="--", lw=1)
    reached = advice.decision is not None
    canvas.add_to_legend("decision" if reached else "closest", **CHOICE | {"ms": 9})
    who = f"{option} has at least" if reached else "No policy surely has"
    title = f"{who} {100 * target:g}% of unlimited memory's hits, also on returns"
    title = "This log allows no decision" if advice.missing else title
    drawn = [*(Option(p, budget) for p in hits.policies for budget in budgets), hits.yardstick]
    rows = [(*each, metric, *hits.rate(metric, each)) for each in drawn for metric in _PANELS]
    canvas.record(pd.DataFrame(rows, columns=COLUMNS))
    method = f"Band: 95% interval over {hits.stretches} stretches of time."
    return canvas.finish(title, data, hits.runs, method, advice.sentence)
