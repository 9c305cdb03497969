"""Metrics along one axis of the grid: lines if it is numeric, and rows of dots if not."""

import itertools
import textwrap

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from overwinter.analysis.summary import error_bars
from overwinter.report.canvas import Canvas, Drawing, label, say_if_empty
from overwinter.report.data import StudyData, selected
from overwinter.report.quantities import listed, mid_sentence, without_unit
from overwinter.study.figures import SEED, Figure
from overwinter.worlds.labels import SHARE

_LOG_SPAN = 8
_MOST_TICKS = 6


def draw(figure: Figure, data: StudyData) -> Drawing:
    runs, by_seed = selected(data.runs, figure.where), figure.x == SEED
    means = {name: data.means(runs, name, by_seed) for name in (*figure.y, *figure.law)}
    panels = list(itertools.product(data.panels(runs, [figure.x, figure.by]), figure.y))
    is_numeric = runs[figure.x].dtype.kind in "if" and not by_seed
    canvas = _canvas(figure, data, runs, len(panels), is_numeric)
    labels = {name: data.description.metrics[name].label for name in figure.y}
    for axes, ((title, cells), metric) in zip(canvas.axes, panels, strict=False):
        where = {axis: cells[axis].unique().tolist() for axis in data.axes}
        laws = {name: selected(means[name], where) for name in figure.law}
        if is_numeric:
            _lines(canvas, axes, figure, data, selected(means[metric], where), laws)
            label(axes, title, data.axis_label(figure.x), "")
            if len(figure.y) > 1 or axes.get_subplotspec().is_first_col():  # type: ignore[union-attr]
                axes.set_ylabel(textwrap.fill(labels[metric], 36))
        else:
            _dots(canvas, axes, figure, data, selected(means[metric], where), laws)
            label(axes, title, labels[metric], "")
        say_if_empty(axes)
    canvas.record(pd.concat(each.assign(metric=name) for name, each in means.items()))
    series = figure.by if runs[figure.by].nunique() > 1 else figure.x
    finding = " ".join(data.extremes(means[name], series, labels[name]) for name in figure.y)
    first, *more = map(without_unit, labels.values())
    title = figure.title or listed([first, *map(mid_sentence, more)], len(labels))
    method = "Each dot is one run." if by_seed else ""
    return canvas.finish(title, data, runs, method, finding)


def _canvas(
    figure: Figure, data: StudyData, runs: pd.DataFrame, panels: int, is_numeric: bool
) -> Canvas:
    columns = len(figure.y) if len(figure.y) > 1 else None
    if is_numeric:
        return Canvas(panels, columns=columns, share_y=columns is None)
    series = 1 if figure.x in (figure.by, SEED) else runs[figure.by].nunique()
    # Shares get one scale, since narrow scales side by side make small gaps look large.
    are_shares = all(data.description.metrics[name].limits == SHARE for name in figure.y)
    return Canvas(
        panels,
        columns=columns,
        size=(3.5, 0.9 + runs[figure.x].nunique() * (0.16 + 0.05 * series)),
        share_x="col" if columns and not are_shares else True,
        share_y=True,
    )


def _lines(
    canvas: Canvas,
    axes: Axes,
    figure: Figure,
    data: StudyData,
    means: pd.DataFrame,
    laws: dict[str, pd.DataFrame],
) -> None:
    means = means.sort_values(figure.x)
    for value in data.values(figure.by, means):
        line, look = means[means[figure.by] == value], data.look(figure.by, value)
        style = look.dot() if laws else look.line()
        faint = (look.colour, 0.4)  # the bars of several lines often overlap
        axes.errorbar(line[figure.x], line["mean"], error_bars(line), ecolor=faint, **style)
        canvas.add_to_legend(data.phrase(figure.by, value), **style)
    for number, (name, law) in enumerate(laws.items()):
        for _, series in law.groupby(figure.by):
            predicted = series.set_index(figure.x)["mean"].sort_index()
            canvas.draw_law(axes, predicted, data.description.metrics[name].label, number)
    ticks = means[figure.x].drop_duplicates().to_numpy()
    if ticks[0] > 0 and ticks[-1] >= _LOG_SPAN * ticks[0]:
        axes.set_xscale("log")
        ticks = _spaced(ticks, np.log(ticks))
    else:
        ticks = _spaced(ticks, ticks)
    axes.set_xticks(ticks, [f"{tick:,.6g}" for tick in ticks])
    axes.set_xticks([], minor=True)


def _spaced(ticks: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Those of the axis's values that leave room for each other's labels."""
    kept = [0]
    for index in range(1, len(ticks)):
        if places[index] - places[kept[-1]] >= np.ptp(places) / _MOST_TICKS:
            kept.append(index)
    return ticks[kept]


def _dots(
    canvas: Canvas,
    axes: Axes,
    figure: Figure,
    data: StudyData,
    means: pd.DataFrame,
    laws: dict[str, pd.DataFrame],
) -> None:
    levels, series = data.values(figure.x, means), data.values(figure.by, means)
    spread = 0 if figure.x in (figure.by, SEED) else 0.4  # so that intervals do not overlap
    shifts = np.linspace(-spread, spread, len(series) + 2)[1:-1]
    for value, shift in zip(series, shifts, strict=True):
        dots = means[means[figure.by] == value]
        places = dots[figure.x].map(levels.index) + shift
        style = data.look(figure.by, value).dot()
        axes.errorbar(dots["mean"], places, xerr=error_bars(dots), **style)
        if figure.by != figure.x:
            canvas.add_to_legend(data.phrase(figure.by, value), **style)
    for name, law in laws.items():
        style = {"color": "black", "marker": "|", "markersize": 12, "linestyle": "none"}
        axes.plot(law["mean"], law[figure.x].map(levels.index), **style)
        canvas.add_to_legend(data.description.metrics[name].label, **style)
    axes.set_yticks(range(len(levels)), [data.name(figure.x, level) for level in levels])
    axes.set_ylim(len(levels) - 0.5, -0.5)
    axes.locator_params(axis="x", nbins=5)  # more would overlap, if they are long numbers
    if figure.by != figure.x:
        axes.grid(False, axis="y")
        for place in range(0, len(levels), 2):
            axes.axhspan(place - 0.5, place + 0.5, color="#f4f4f4", lw=0, zorder=0)
