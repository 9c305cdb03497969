"""Draw a study's figures, as PNG and PDF."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from matplotlib import style
from matplotlib.figure import Figure as Drawing

from overwinter.report.data import StudyData
from overwinter.report.plots import curve, gap, gates, metric, scatter, trace
from overwinter.report.style import RC
from overwinter.study.figures import Figure

_PLOTS = {
    "curve": curve.draw,
    "gap": gap.draw,
    "gates": gates.draw,
    "metric": metric.draw,
    "scatter": scatter.draw,
    "trace": trace.draw,
}


def draw_figures(figures: Mapping[str, Figure], data: StudyData, folder: Path) -> None:
    for name, figure in figures.items():
        save_figure(partial(_PLOTS[figure.type], figure, data), folder, name)


def save_figure(draw: Callable[[], Drawing], folder: Path, name: str) -> Path:
    """Calls `draw` in the project's style. Returns the path of the PNG."""
    folder.mkdir(parents=True, exist_ok=True)
    with style.context(["default", RC]):
        drawing = draw()
        # With no dates or versions in them, the same results give the same bytes.
        drawing.savefig(folder / f"{name}.png", metadata={"Software": None})
        drawing.set_layout_engine("none")  # keep the layout, which is half of the work
        drawing.savefig(folder / f"{name}.pdf", metadata={"CreationDate": None})
    return folder / f"{name}.png"
