"""A world's curve, averaged over seeds."""

from dataclasses import replace

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from overwinter.analysis.summary import across_seeds
from overwinter.report.canvas import Canvas, Drawing, label, say_if_empty
from overwinter.report.data import StudyData, selected
from overwinter.report.plots import metric
from overwinter.study.figures import Figure
from overwinter.worlds.labels import Metric

_MOST_MARKERS = 30


def draw(figure: Figure, data: StudyData) -> Drawing:
    names = data.description.curves[figure.curve]
    runs = selected(data.runs, figure.where)
    points = {name: data.curve(name) for name in (figure.curve, *figure.law)}
    means = {
        name: _means(name, selected(rows, figure.where), data) for name, rows in points.items()
    }
    xs = points[figure.curve]["x"]
    if xs.nunique() == 1 and not figure.law:
        return _as_a_metric(figure, data, points[figure.curve])
    panels = list(data.panels(runs, [figure.by]))
    canvas = Canvas(len(panels), share_x=names.log_x, share_y=True)
    for axes, (title, cells) in zip(canvas.axes, panels, strict=False):
        where = {axis: cells[axis].unique().tolist() for axis in data.axes}
        rows = selected(means[figure.curve], where)
        for value in data.values(figure.by, rows):
            _line(canvas, axes, rows[rows[figure.by] == value], data, figure.by)
        for number, name in enumerate(figure.law):
            for _, series in selected(means[name], where).groupby(figure.by):
                predicted = series.set_index("x")["mean"]
                canvas.draw_law(axes, predicted, data.description.curves[name].y, number)
        if names.log_x and len(rows):
            axes.set_xscale("log")
            if xs.max() < 100 * xs.min():  # powers of ten would be too few
                axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
                axes.minorticks_off()
            axes.xaxis.set_major_formatter("{x:,.10g}")
            axes.xaxis.set_minor_formatter(NullFormatter())
        else:
            axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
        label(axes, title, names.x, names.y)
        say_if_empty(axes)
    _keep_to_observed(canvas.axes[0], pd.concat(points.values())["y"])
    canvas.record(pd.concat(each.assign(curve=name) for name, each in means.items()))
    finding = data.extremes(means[figure.curve], figure.by, names.y)
    return canvas.finish(figure.title or names.y, data, runs, finding=finding)


def _as_a_metric(figure: Figure, data: StudyData, points: pd.DataFrame) -> Drawing:
    """A curve of one point, as when all silences are equally long, is drawn along the grid."""
    names, x = data.description.curves[figure.curve], points["x"].iloc[0]
    name, keys = f"{figure.curve}@{x:g}", [*data.axes, "seed"]
    runs = data.runs.merge(points[[*keys, "y"]].rename(columns={"y": name}), on=keys, how="left")
    labels = replace(data.description, metrics={name: Metric(names.y)})
    shown = selected(runs, figure.where)
    counts = {axis: shown[axis].nunique() for axis in data.axes if axis != figure.by}
    along = max(counts, key=counts.__getitem__) if max(counts.values()) > 1 else figure.by
    title = f"{figure.title or names.y}. {names.x}: always {x:,g}"
    change = {"type": "metric", "x": along, "y": [name], "title": title}
    return metric.draw(
        figure.model_copy(update=change), replace(data, runs=runs, description=labels)
    )


def _line(canvas: Canvas, axes: Axes, line: pd.DataFrame, data: StudyData, by: str) -> None:
    value = line[by].iloc[0]
    look = data.look(by, value)
    x, mean, low, high = (line[name].to_numpy() for name in ("x", "mean", "ci_low", "ci_high"))
    axes.plot(x, mean, markevery=len(line) // _MOST_MARKERS + 1, **look.line())
    axes.fill_between(x, low, high, color=look.colour, alpha=0.13, lw=0)
    if len(line) == 1:  # a band around one point has no width
        axes.vlines(x, low, high, color=look.colour)
    canvas.add_to_legend(data.phrase(by, value), **look.line())


def _keep_to_observed(axes: Axes, values: "pd.Series[float]") -> None:
    """An interval over few seeds can run far past any value that is possible."""
    bottom, top = axes.get_ylim()
    room = 0.04 * (values.max() - values.min())
    if room > 0:
        axes.set_ylim(max(bottom, values.min() - room), min(top, values.max() + room))


def _means(curve: str, points: pd.DataFrame, data: StudyData) -> pd.DataFrame:
    """A point that under half of the seeds reach is left out: it would be mostly noise."""
    table = across_seeds(points, [*data.axes, "x"], "y", data.description.curves[curve].limits)
    lines = table.groupby(list(data.axes), sort=False)
    table = table.assign(line=lines.ngroup())[table["n"] * 2 >= lines["n"].transform("max")]
    return table.sort_values(["line", "x"]).drop(columns="line")
