"""How far each policy is behind the best in each scenario: all together, then one by one."""

import textwrap
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm

from overwinter.analysis.summary import across_seeds, error_bars
from overwinter.report.canvas import Canvas, Drawing, say_if_empty
from overwinter.report.data import StudyData, selected
from overwinter.report.quantities import listed, over_seeds
from overwinter.study.figures import Figure
from overwinter.worlds.labels import ANY, Limits

_ROW, _COLUMN = 0.2, 0.215  # inches
_MOST_NUMBERED = 30  # columns of a panel
_MOST_LEVEL = 6  # columns whose names need no turning
_DARK = 0.6  # of the colour scale: a number on anything darker is white


def gaps(
    runs: pd.DataFrame, axes: Sequence[str], metric: str, limits: Limits = ANY
) -> pd.DataFrame:
    """Per grid point, the distance below the scenario's highest mean, paired by seed."""
    scenario = [axis for axis in axes if axis != "policy"]
    means = across_seeds(runs, axes, metric).dropna(subset="mean")
    leaders = means.loc[means.groupby(scenario)["mean"].idxmax(), list(axes)]
    best = runs.merge(leaders)[[*scenario, "seed", metric]].rename(columns={metric: "best"})
    paired = runs.merge(best, how="left")
    paired["gap"] = paired["best"] - paired[metric]
    table = across_seeds(paired, axes, "gap", limits.minus(limits))
    return table.assign(mean=table["mean"].clip(lower=0))  # a tie can round to just below


def draw(figure: Figure, data: StudyData) -> Drawing:
    runs, (metric,) = selected(data.runs, figure.where), figure.y
    about = data.description.metrics[metric]
    signed = runs.assign(**{metric: -runs[metric]}) if about.lower_is_better else runs
    table, name = gaps(signed, data.axes, metric, about.limits), about.label
    in_points = name.endswith("(share)")
    if in_points:
        table[["mean", "se", "ci_low", "ci_high"]] *= 100
    worst = table.groupby("policy", sort=False)["mean"].max().sort_values(kind="stable")
    policies = worst.index.tolist()

    varying = [axis for axis in data.axes if axis != "policy" and runs[axis].nunique() > 1]
    across = varying[:2] or ["schedule"]
    panels = list(data.panels(table, ["policy", *across]))
    columns = max(len(rows) for _, rows in panels) // len(policies)
    canvas = Canvas(
        len(panels),
        columns=2,
        size=(0.7 + _COLUMN * min(columns, 2 * _MOST_NUMBERED), 1.05 + _ROW * len(policies)),
        share_y=True,
        lead=0.8 + 1.15 * _ROW * len(policies),
    )
    is_large = worst.max() >= 100
    form = "{:,.0f}" if is_large else "{:.1f}" if in_points else "{:.3g}"
    _overview(canvas.lead, data, table, policies, form)
    quantity = name.replace("(share)", "(points)")
    canvas.lead.set_xlabel(f"Gap to the best policy in {quantity[0].lower()}{quantity[1:]}")
    # A root scale, so that one policy's collapse does not wash out the others' small gaps.
    shade = PowerNorm(0.6, 0, worst.max() if worst.max() > 0 else 1)
    for axes, (title, rows) in zip(canvas.axes, panels, strict=False):
        grid = rows.set_index(["policy", *across])["mean"]
        places = list(rows[across].drop_duplicates().itertuples(index=False, name=None))
        values = np.array([[grid.get((each, *at), np.nan) for at in places] for each in policies])
        _tiles(axes, values, shade, "{:.0f}" if in_points or is_large else "{:.2g}")
        _name_columns(axes, data, across, places)
        axes.set_yticks(range(len(policies)), [data.name("policy", each) for each in policies])
        axes.set_title(title, fontweight="bold")
    seeds = runs["seed"].nunique()
    method = f"Means over {over_seeds(table['n'])}."
    method += " Each worst gap has its 95% interval, paired by seed."
    method = (method if seeds > 1 else "One seed: no intervals.") + " Tiles give each gap, rounded."
    unit = " (points)" if in_points else ""
    canvas.record(table.assign(metric=f"gap in {metric}{unit}"))
    ends = listed([f"{form.format(gap)} for {name}" for name, gap in worst.dropna().items()], 4)
    finding = f"{quantity}: the worst gap to the best policy is {ends or 'undefined'}."
    return canvas.finish(figure.title or "Gap to the best policy", data, runs, method, finding)


def _overview(
    axes: Axes, data: StudyData, table: pd.DataFrame, policies: list[str], form: str
) -> None:
    for place, policy in enumerate(policies):
        rows = table[table["policy"] == policy].dropna(subset="mean")
        if rows.empty:
            continue
        look, furthest = data.look("policy", policy), rows.nlargest(1, "mean")
        worst = furthest["mean"].item()
        heights = place + np.linspace(-0.27, 0.27, len(rows) + 2)[1:-1]
        axes.scatter(rows["mean"], heights, s=11, color=look.colour, alpha=0.55, linewidths=0)
        reach = np.nan_to_num(error_bars(furthest))
        axes.errorbar(worst, place, xerr=reach, **look.dot())
        axes.annotate(
            form.format(worst),
            (worst + reach[1, 0], place),
            xytext=(7, 0),
            textcoords="offset points",
            va="center",
        )
    say_if_empty(axes)
    scenarios = len(table) // len(policies)
    axes.set_title(f"A dot for each scenario ({scenarios}), with the worst marked")
    axes.set_yticks(range(len(policies)), [data.name("policy", each) for each in policies])
    axes.set_ylim(len(policies) - 0.5, -0.5)
    axes.set_xlim(-0.01 * axes.get_xlim()[1], 1.04 * axes.get_xlim()[1])
    axes.grid(False, axis="y")


def _tiles(axes: Axes, values: np.ndarray, shade: PowerNorm, form: str) -> None:
    rows, columns = values.shape
    edges = np.arange(columns + 1) - 0.5, np.arange(rows + 1) - 0.5
    axes.pcolormesh(*edges, values, cmap="Reds", norm=shade, edgecolors="white", linewidth=0.4)
    axes.set_ylim(rows - 0.5, -0.5)
    axes.grid(False)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    if columns > _MOST_NUMBERED:
        return
    for (row, column), value in np.ndenumerate(values):
        text = "n/a" if np.isnan(value) else form.format(value)
        colour = "#999999" if text == "0" else "white" if shade(value) > _DARK else "black"
        axes.text(column, row, text, ha="center", va="center", size=7, c=colour, in_layout=False)


def _name_columns(
    axes: Axes, data: StudyData, across: list[str], places: list[tuple[object, ...]]
) -> None:
    """The last axis names each column. One before it names groups of them, along the top."""
    names = [data.name(across[-1], at[-1]) for at in places]
    axes.set_xticks(
        range(len(places)), names, rotation=90 if len(places) > _MOST_LEVEL else 0, fontsize=7
    )
    axes.set_xlabel(data.axis_label(across[-1]), fontsize=8)
    if len(across) == 1:
        return
    groups = pd.Series(range(len(places))).groupby([at[0] for at in places], sort=False)
    top = axes.secondary_xaxis("top")
    width = max(4 * groups.size().min(), 8)
    phrases = (data.phrase(across[0], value) for value in groups.groups)
    wrapper = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
    names = list(map(wrapper.fill, phrases))
    top.set_xticks(groups.mean().tolist(), names, fontsize=7.5)
    top.tick_params(length=0)
    top.spines[:].set_visible(False)
    for first in groups.min().iloc[1:]:
        axes.axvline(first - 0.5, color="white", linewidth=3)
