"""One metric against another, a point for each policy."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from overwinter.analysis.summary import across_seeds, error_bars
from overwinter.report.canvas import Canvas, Drawing, label, say_if_empty
from overwinter.report.data import StudyData, selected
from overwinter.report.quantities import mid_sentence, without_unit
from overwinter.study.figures import Figure

_LABEL_GAP = 0.058  # of a panel's height
_LABEL_ROOM = 0.55  # of the points' spread, added on the right


def draw(figure: Figure, data: StudyData) -> Drawing:
    runs = selected(data.runs, figure.where)
    metrics = [(name, data.description.metrics[name]) for name in (figure.x, figure.y[0])]
    x_name, y_name = (metric.label for _, metric in metrics)
    panels = list(data.panels(runs, [figure.by]))
    canvas = Canvas(len(panels), size=(4.2, 3.2), share_x=True, share_y=True)
    named = []
    for axes, (title, rows) in zip(canvas.axes, panels, strict=False):
        xs, ys = (across_seeds(rows, [figure.by], name, m.limits) for name, m in metrics)
        points = []
        for at, (x, y) in enumerate(zip(xs.to_dict("records"), ys.to_dict("records"), strict=True)):
            if x["n"] and y["n"]:
                look = data.look(figure.by, x[figure.by])
                xerr, yerr = (error_bars(table)[:, [at]] for table in (xs, ys))
                axes.errorbar(x["mean"], y["mean"], xerr=xerr, yerr=yerr, **look.dot())
                points.append(
                    (y["mean"], x["mean"], data.phrase(figure.by, x[figure.by]), look.colour)
                )
        named.append(points)
        label(axes, title, x_name, y_name)
        say_if_empty(axes)

    left, right = canvas.axes[0].get_xlim()
    ticks = [tick for tick in canvas.axes[0].get_xticks() if left <= tick <= right]
    canvas.axes[0].set_xticks(ticks)
    canvas.axes[0].set_xlim(left, right + _LABEL_ROOM * (right - left))
    for axes, points in zip(canvas.axes, named, strict=True):
        _name_points(axes, sorted(points), right + 0.06 * (right - left))
    means = {name: data.means(runs, name) for name, _ in metrics}
    canvas.record(pd.concat(each.assign(metric=name) for name, each in means.items()))
    finding = " ".join(data.extremes(means[name], figure.by, m.label) for name, m in metrics)
    title = f"{without_unit(y_name)} against {mid_sentence(without_unit(x_name))}"
    return canvas.finish(figure.title or title, data, runs, finding=finding)


def _name_points(axes: Axes, points: list[tuple[float, float, str, str]], column: float) -> None:
    """Names in a column, each led to its point, since points often lie on top of each other."""
    bottom, top = axes.get_ylim()
    gap = min(_LABEL_GAP, 1 / (len(points) + 1)) * (top - bottom)
    steps = gap * np.arange(len(points))
    wanted = np.array([point[0] for point in points])
    heights = (
        np.minimum(np.maximum.accumulate(wanted - steps), top - gap * (len(points) - 0.5)) + steps
    )
    for (y, x, name, colour), height in zip(points, heights, strict=True):
        leader = {"arrowstyle": "-", "color": colour, "lw": 0.5, "alpha": 0.5, "relpos": (0, 0.5)}
        leader |= {"patchA": None, "shrinkA": 0, "shrinkB": 0}  # clipping the line is slow
        axes.annotate(
            name, (x, y), (column, height), va="center", size=8, color=colour, arrowprops=leader
        )
