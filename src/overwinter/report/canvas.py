"""The frame that all figures share: a title, panels, one legend, and a note on the evidence."""

import math
import textwrap
from typing import Any

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from overwinter.analysis.summary import summarise
from overwinter.report.data import StudyData
from overwinter.report.quantities import over_seeds
from overwinter.report.style import privilege_key

MOST_PANELS = 24
_CHARACTERS_AN_INCH = 15
_LAW_DASHES = ((0, (6, 2)), (0, (1, 1.5)))


class Drawing(Figure):
    """A figure that can also be given to someone who does not see it."""

    numbers: pd.DataFrame
    finding: str


class Canvas:
    def __init__(
        self,
        panels: int,
        *,
        columns: int | None = None,
        size: tuple[float, float] = (3.6, 2.8),
        share_x: Any = False,
        share_y: Any = False,
        lead: float = 0,
    ) -> None:
        """If `lead` is a height in inches, `self.lead` is one more panel across the top."""
        self._left_out = max(panels - MOST_PANELS, 0)
        panels = max(panels - self._left_out, 1)
        columns = min(columns or (2 if panels == 4 else 3), panels)
        rows = math.ceil(panels / columns)
        self._width = max(size[0] * columns, 6.8)
        self._height = size[1] * rows + (0.8 if panels == 1 else 0)
        self.figure = Drawing(layout="constrained")
        # The legend and the note get a strip of their own, so that neither can cover the other.
        self._layout = self.figure.add_gridspec(2, 1)
        body = self.figure.add_subfigure(self._layout[0])
        if lead:
            top, body = body.subfigures(2, squeeze=False, height_ratios=[lead, self._height]).flat
            self.lead: Axes = top.subplots()
            self._height += lead
        grid = body.subplots(rows, columns, squeeze=False, sharex=share_x, sharey=share_y)
        for spare in grid.flat[panels:]:
            spare.remove()
        self.axes: list[Axes] = list(grid.flat[:panels])
        self._legend: dict[str, Artist] = {}
        self._numbers: pd.DataFrame | None = None
        for axes in self.axes:
            axes.tick_params(labelbottom=True)

    def add_to_legend(self, label: str, **style: Any) -> None:
        self._legend.setdefault(label, Line2D([], [], **style))

    def draw_law(self, axes: Axes, law: "pd.Series[float]", label: str, number: int) -> None:
        dashes = _LAW_DASHES[number % len(_LAW_DASHES)]
        style: dict[str, Any] = {"color": "black", "linestyle": dashes, "linewidth": 1.1}
        axes.plot(law.index, law.to_numpy(), zorder=5, **style)
        self.add_to_legend(label, **style)

    def record(self, numbers: pd.DataFrame) -> None:
        """The numbers that are drawn, for the CSV file. By default, the means of all metrics."""
        self._numbers = numbers

    def finish(
        self, title: str, data: StudyData, rows: pd.DataFrame, method: str = "", finding: str = ""
    ) -> Drawing:
        """`rows` are the runs or tests that are drawn, and `finding` says what they show."""
        if self._numbers is None:
            metrics = [name for name in data.description.metrics if name in rows]
            self._numbers = summarise(rows, data.axes, metrics)
        self.figure.numbers = self._numbers
        self.figure.finding = f"{title.rstrip('.')}. {finding}".strip()
        note = _note(data, rows, method or _intervals(data, self._numbers))
        if self._left_out:
            note += f"  {self._left_out} more panels are left out: narrow the figure with `where`."

        characters = int(self._width * _CHARACTERS_AN_INCH)
        heading = textwrap.fill(title, int(characters * 0.72))
        note = textwrap.fill(note.strip(), int(characters * 1.15))
        longest = max(map(len, self._legend), default=0)
        legend_columns = max(1, min(len(self._legend), characters // (longest + 9)))
        legend_rows = math.ceil(len(self._legend) / legend_columns)
        strip_height = 0.2 * legend_rows + 0.14 * (note.count("\n") + 1) + 0.2
        heading_height = 0.22 * (heading.count("\n") + 1) + 0.1

        self._layout.set_height_ratios([self._height, strip_height])
        self.figure.set_size_inches(self._width, self._height + strip_height + heading_height)
        self.figure.suptitle(heading, fontsize=11, fontweight="bold")
        strip = self.figure.add_subfigure(self._layout[1])
        if self._legend:
            strip.legend(
                list(self._legend.values()),
                list(self._legend),
                loc="upper center",
                ncols=math.ceil(len(self._legend) / legend_rows),
                handlelength=2.8,
                borderaxespad=0,
            )
        strip.text(0.5, 0.06, note, ha="center", va="bottom", fontsize=7.5, color="#555555")
        return self.figure


def _intervals(data: StudyData, means: pd.DataFrame) -> str:
    if data.runs["seed"].nunique() == 1:
        return "One seed: no intervals."
    return f"Mean and 95% interval over {over_seeds(means['n'])}."


def _note(data: StudyData, rows: pd.DataFrame, method: str) -> str:
    """The evidence, what the rows have in common, and how much of the grid they cover."""
    drawn = {axis: rows[axis].nunique() for axis in data.axes}
    constant = [axis for axis, count in drawn.items() if count == 1]
    for axis, count in drawn.items():
        if axis != "policy" and 1 < count < (total := data.runs[axis].nunique()):
            method += f" It shows {count} of the {total} values of {axis}."
    setting = data.coordinates(rows.iloc[0], constant) if constant else ""
    privileges = [*rows["privilege"], *rows.get("versus_privilege", [])]
    about = ": ".join(filter(None, [data.evidence, setting]))
    return f"{about}. {method}  {privilege_key(set(privileges))}"


def label(axes: Axes, title: str, x: str, y: str) -> None:
    axes.set_title(textwrap.fill(title, 46))
    axes.set_xlabel(textwrap.fill(x, 42))
    if y and axes.get_subplotspec().is_first_col():  # type: ignore[union-attr]
        axes.set_ylabel(textwrap.fill(y, 36))


def say_if_empty(axes: Axes) -> None:
    if not axes.has_data():
        message = "Nothing to draw: this is\nundefined for these cells."
        axes.text(0.5, 0.5, message, ha="center", va="center", transform=axes.transAxes)
        axes.grid(False)
