"""A replay's losses, in words and as a figure of what memory held for each family over time."""

import textwrap
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from overwinter.advice.plain import paragraph, shortened, table
from overwinter.arrays import Ints
from overwinter.report.quantities import counted
from overwinter.streams.silence import nth_previous
from overwinter.worlds.cycle.explanation import SkillHistory

_LOSSES_SHOWN = 10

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


class Setback(NamedTuple):
    """What a family lost between two of its tasks, and needed later."""

    family: int
    skills: int
    lost_at: int  # the first of them
    needed_at: int
    missed: int


def setbacks(played: SkillHistory) -> list[Setback]:
    """The costliest first."""
    previous = nth_previous(played.stream.family, 1)
    by_silence = defaultdict(list)
    for loss in played.losses:
        if loss.missed_at:
            back = loss.missed_at[0]
            while previous[back] > loss.time:
                back = previous[back]
            by_silence[back].append(loss)
    found = [
        Setback(
            family=losses[0].family,
            skills=len(losses),
            lost_at=losses[0].time,
            needed_at=min(loss.missed_at[0] for loss in losses),
            missed=sum(len(loss.missed_at) for loss in losses),
        )
        for losses in by_silence.values()
    ]
    return sorted(found, key=lambda each: (-each.missed, -each.skills, each.lost_at))


def tell_losses(played: SkillHistory, families: Sequence[int]) -> str:
    """The totals, then the main losses of `families`, or of all if none is given."""
    if not played.needs:
        return "No task needed a skill that had been learned before, so no loss cost anything."
    missed = int(played.missed.sum())
    totals = paragraph(
        f"Tasks needed a skill that had been learned before {counted(played.needs, 'time')}.",
        f"It had been lost in {missed:,} of them ({missed / played.needs:.0%}), and was held but "
        f"not retrieved in {played.unretrieved:,} ({played.unretrieved / played.needs:.0%}).",
        f"Memory lost a skill {counted(len(played.losses), 'time')}, and "
        f"{sum(bool(loss.missed_at) for loss in played.losses):,} of those were needed again."
        if played.losses
        else "Memory never lost a skill.",
    )
    chosen = [each for each in setbacks(played) if not families or each.family in families]
    if not chosen:
        return totals + ("\n\nNone of that fell on the chosen families." if missed else "")
    rows = [
        [
            shortened(played.stream.names[each.family]),
            f"{each.skills}",
            f"{played.when(each.lost_at)}, task {each.lost_at:,}",
            f"{played.when(each.needed_at)}, task {each.needed_at:,}",
            f"{each.missed:,}",
        ]
        for each in chosen[:_LOSSES_SHOWN]
    ]
    header = ["Family", "Skills", "Lost from", "Needed again", "Needs missed"]
    return (
        f"{totals}\n\nThe costliest losses ({len(rows)} of {len(chosen):,}):\n{table(header, rows)}"
    )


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
