"""The regimes of a trace, over how the agent was doing."""

from pathlib import Path

from matplotlib import style
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from overwinter.advice.regimes.finding import Regimes
from overwinter.errors import OverwinterError
from overwinter.logs.traces import FELT
from overwinter.report.style import COLOURS, RC

_KINDS = {False: ("first visit", COLOURS[0]), True: ("return", COLOURS[1])}
_MOST_BOUNDARIES = 60


def plot_regimes(regimes: Regimes, path: Path, title: str) -> None:
    with style.context(["default", RC]):
        figure = _draw(regimes, title)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            figure.savefig(path, format=path.suffix[1:] or "png")
        except (OSError, ValueError) as error:
            raise OverwinterError(f"cannot write {path}: {error}") from None


def _draw(regimes: Regimes, title: str) -> Figure:
    fields: tuple[str, ...] = FELT
    if regimes.notes:  # a log has at most an outcome
        fields = tuple(field for field in FELT if len(set(regimes.overview[field])) > 1)
    figure = Figure(figsize=(9, 2.9 + 0.9 * len(fields)), layout="constrained")
    heights = [2] + [1] * len(fields)
    figure.subplots(len(heights), sharex=True, height_ratios=heights)
    top, *panels = figure.axes
    for is_return, (_, colour) in _KINDS.items():
        for regime in {segment.regime for segment in regimes.segments}:
            spans = [
                (s.first_step, s.last_step + 1 - s.first_step)
                for s in regimes.segments
                if (s.regime, s.is_return) == (regime, is_return)
            ]
            top.broken_barh(spans, (regime - 0.35, 0.7), color=colour, linewidth=0.4)
    top.set_ylabel("Regime")
    top.yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    for axes, field in zip(panels, fields, strict=True):
        axes.plot(regimes.overview["step"], regimes.overview[field], color="#333333", linewidth=1)
        axes.set_ylabel("Mean\n" + field.replace("_", "\n"))
    for axes in figure.axes:
        axes.grid(False, axis="x")
        if len(regimes.segments) <= _MOST_BOUNDARIES:
            for segment in regimes.segments[1:]:
                axes.axvline(segment.first_step, color="#999999", linewidth=0.7, linestyle=":")
    figure.axes[-1].set_xlabel("Step")
    figure.align_ylabels()
    figure.suptitle(title, fontsize=11, fontweight="bold", parse_math=False)
    keys = [Patch(color=colour, label=name) for name, colour in _KINDS.values()]
    figure.legend(handles=keys, loc="outside lower center", ncols=2)
    return figure
