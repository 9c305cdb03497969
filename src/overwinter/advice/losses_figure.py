"""What memory held for each family over time, what it lost, and which tasks missed it."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from overwinter.advice.plain import shortened
from overwinter.arrays import Ints
from overwinter.worlds.cycle.explanation import SkillHistory

_ALL_NAMED_UP_TO, _MOST_NAMED = 40, 24
_MOST_THIN_ROWS = 300
_HELD = LinearSegmentedColormap.from_list("held", ["#ffffff", "#56B4E9"])
_TASK: dict[str, Any] = {"marker": "|", "color": "#333333", "ms": 4, "mew": 0.5, "label": "a task"}
_LOSS: dict[str, Any] = {
    "marker": "v",
    "color": "#E69F00",
    "ms": 3.5,
    "mew": 0,
    "label": "a skill is lost",
}
_MISS: dict[str, Any] = {
    "marker": "x",
    "color": "#882255",
    "ms": 3.5,
    "mew": 0.9,
    "label": "a task needs a lost skill",
}


def draw_losses(played: SkillHistory, families: Sequence[int], title: str, note: str) -> Figure:
    """`families` get a named row each. With none given, those that missed most do."""
    named, others = _rows(played, families)
    heights = [1.1, 0.4 + 0.24 * len(named), *([1.8] if len(others) else [])]
    figure = Figure(figsize=(10, sum(heights) + 1.9), layout="constrained")
    top, middle, *bottom = figure.subplots(len(heights), sharex=True, height_ratios=heights)
    _tokens(top, played)
    shades = _shade(middle, played, named)
    _mark(middle, played, named)
    middle.set_yticks(range(len(named)), [shortened(played.stream.names[f]) for f in named])
    middle.set_yticks(np.arange(len(named)) - 0.5, minor=True)
    middle.grid(axis="y", which="minor", color="#dddddd", linewidth=0.5)
    middle.tick_params(axis="y", which="both", length=0)
    if not families and len(others):
        middle.set_title(
            f"The {len(named)} families that missed lost skills most often", loc="left"
        )
    for axes in bottom:
        _shade(axes, played, others)
        axes.set_title(f"The other {len(others):,} families, in order of first task", loc="left")
        axes.set_yticks([])

    last = [middle, *bottom][-1]
    last.set_xlim(0, len(played.stream))
    ticks = [int(t) for t in MaxNLocator(7, integer=True).tick_values(0, len(played.stream))]
    ticks = [tick for tick in ticks if 0 <= tick < len(played.stream)]
    last.set_xticks(ticks, [f"{tick:,}\n{played.when(tick)}" for tick in ticks])
    last.set_xlabel("Time (tasks)")
    figure.colorbar(
        shades, ax=[middle, *bottom], label="Skills held", ticks=MaxNLocator(6, integer=True),
        shrink=0.7, aspect=4 * sum(heights[1:]), pad=0.01,
    )  # fmt: skip
    top.legend(
        handles=top.get_legend_handles_labels()[0] + middle.get_legend_handles_labels()[0],
        loc="lower center", bbox_to_anchor=(0.5, 1), ncols=5, markerscale=1.6,
    )  # fmt: skip
    figure.suptitle(textwrap.fill(title, 105), fontsize=11, fontweight="bold")
    figure.supxlabel(textwrap.fill(note, 160), fontsize=7.5, color="#555555")
    return figure


def _rows(played: SkillHistory, families: Sequence[int]) -> tuple[Ints, Ints]:
    if families:
        return np.array(families), np.array([], dtype=int)
    if len(played.stream.names) <= _ALL_NAMED_UP_TO:
        return np.arange(len(played.stream.names)), np.array([], dtype=int)
    tasks = np.bincount(played.stream.family, minlength=len(played.stream.names))
    worst_first = np.lexsort((-tasks, -played.missed))
    return np.sort(worst_first[:_MOST_NAMED]), np.sort(worst_first[_MOST_NAMED:])


def _tokens(axes: Axes, played: SkillHistory) -> None:
    layers = played.skill_tokens, played.tokens - played.skill_tokens
    labels = "skills", "episodes and the rest"
    axes.stackplot(played.times + 1, layers, labels=labels, colors=("#56B4E9", "#cccccc"))
    axes.set_ylabel("Held (tokens)")
    axes.set_ylim(0, max(played.tokens.max(), 1) * 1.05)
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))


def _shade(axes: Axes, played: SkillHistory, families: Ints) -> ScalarMappable:
    groups = np.array_split(families, min(len(families), _MOST_THIN_ROWS))
    held = np.array([played.held[group].mean(axis=0) for group in groups])
    extent = (0, len(played.stream), len(groups) - 0.5, -0.5)
    axes.grid(False)
    axes.set_axisbelow(False)
    scale = Normalize(0, played.skills)
    return axes.imshow(held, _HELD, scale, aspect="auto", interpolation="nearest", extent=extent)


def _mark(axes: Axes, played: SkillHistory, families: Ints) -> None:
    row_of = np.full(len(played.stream.names), -1)
    row_of[families] = range(len(families))
    tasks = np.column_stack([np.arange(len(played.stream)), played.stream.family])
    losses = [(loss.time, loss.family) for loss in played.losses]
    misses = [(time, loss.family) for loss in played.losses for time in loss.missed_at]
    step = -(-len(played.stream) // len(played.times))
    for events, shift, style in ((tasks, 0.3, _TASK), (losses, -0.28, _LOSS), (misses, 0, _MISS)):
        time, family = np.array(events, dtype=int).reshape(-1, 2).T
        # One mark where many would cover each other, so that a long log makes no huge file.
        x, row = np.unique([time // step * step, row_of[family]], axis=1)
        axes.plot(x[row >= 0] + step / 2, row[row >= 0] + shift, linestyle="none", **style)
    axes.set_ylim(len(families) - 0.5, -0.5)
