"""Every step of one seed."""

from typing import Any

import pandas as pd
from matplotlib.ticker import MaxNLocator

from overwinter.report.canvas import Canvas, Drawing, label, say_if_empty
from overwinter.report.data import StudyData, selected
from overwinter.report.quantities import counted
from overwinter.report.style import COLOURS
from overwinter.study.figures import Figure


def draw(figure: Figure, data: StudyData) -> Drawing:
    labels = data.description.curves
    seed = data.runs["seed"].iloc[0]
    runs = selected(data.runs, {**figure.where, "seed": [seed]})
    curves = {name: data.curve(name) for name in (figure.curve, figure.colour, figure.mark) if name}
    panels = list(data.panels(runs, []))
    canvas = Canvas(len(panels), columns=1, size=(9, 2.3), share_x=True)
    for axes, (title, cell) in zip(canvas.axes, panels, strict=False):
        where = {axis: cell[axis].tolist() for axis in (*data.axes, "seed")}
        traces = {name: selected(rows, where).set_index("x")["y"] for name, rows in curves.items()}
        values = traces[figure.curve]
        groups = traces.get(figure.colour, pd.Series(0, values.index))
        for group, steps in values.groupby(groups):
            style: dict[str, Any] = {
                "color": COLOURS[int(group) % len(COLOURS)],
                "linestyle": "none",
            }
            axes.plot(steps.index, steps.to_numpy(), marker="|", markersize=7, **style)
            if figure.colour and groups.nunique() <= len(COLOURS):
                canvas.add_to_legend(f"{labels[figure.colour].y} {group:g}", marker="s", **style)
        axes.yaxis.set_major_locator(MaxNLocator(integer=True))
        if figure.mark:
            marks = traces[figure.mark].index[traces[figure.mark] != 0]
            for step in marks:
                axes.axvspan(step - 0.5, step + 0.5, color="#dddddd", lw=0, zorder=0)
            canvas.add_to_legend(labels[figure.mark].y, color="#dddddd", linewidth=8)
        label(axes, title, labels[figure.curve].x, labels[figure.curve].y)
        axes.grid(False)
        say_if_empty(axes)
    drawn = selected(pd.concat(curves.values()), {**figure.where, "seed": [seed]})
    canvas.record(drawn[[*data.axes, "seed", "curve", "x", "y"]])
    name, ys = labels[figure.curve].y, drawn["y"][drawn["curve"] == figure.curve]
    finding = f"{name} takes {counted(ys.nunique(), 'value')}, in {counted(len(ys), 'step')}."
    return canvas.finish(figure.title or name, data, runs, f"Seed {seed}.", finding)
