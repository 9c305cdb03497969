"""Draw a study's figures, and save each as PNG and PDF, with its numbers as CSV."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from fontTools import subset
from matplotlib import style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure as PlainDrawing
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from overwinter.files import write_atomically
from overwinter.report.canvas import Drawing
from overwinter.report.data import StudyData
from overwinter.report.pictures import DESCRIPTION, TITLE
from overwinter.report.plots import curve, gap, gates, metric, scatter, trace
from overwinter.report.style import RC
from overwinter.report.typeset import as_csv
from overwinter.study.figures import Figure

_PLOTS = {
    "curve": curve.draw,
    "gap": gap.draw,
    "gates": gates.draw,
    "metric": metric.draw,
    "scatter": scatter.draw,
    "trace": trace.draw,
}

_load_font = subset.load_font


def _load_font_without_layout(*given: Any, **named: Any) -> Any:
    """A PDF never uses a font's layout tables, and reading them took half of the drawing time."""
    font = _load_font(*given, **named)
    for table in {"GDEF", "GPOS", "GSUB", "MATH", "kern"}.intersection(font.keys()):
        del font[table]
    return font


subset.load_font = _load_font_without_layout  # Matplotlib has no option for this


def draw_figures(figures: Mapping[str, Figure], data: StudyData, folder: Path) -> None:
    for name, figure in figures.items():
        save_figure(partial(_PLOTS[figure.type], figure, data), folder, name)


def save_figure(draw: Callable[[], PlainDrawing], folder: Path, name: str) -> Path:
    """Calls `draw` in the project's style. Returns the path of the PNG.

    The files hold no dates or versions, so the same results give the same bytes.
    """
    folder.mkdir(parents=True, exist_ok=True)
    png, texts = folder / f"{name}.png", PngInfo()
    texts.add_itxt(TITLE, name)
    with style.context(["default", RC]):
        drawing = draw()
        canvas = FigureCanvasAgg(drawing)
        canvas.draw()  # type: ignore[no-untyped-call]
        image = Image.fromarray(np.asarray(canvas.buffer_rgba()))  # type: ignore[no-untyped-call]
        drawing.set_layout_engine(None)  # else the PDF is laid out again, and drawn twice
        drawing.savefig(folder / f"{name}.pdf", metadata={"CreationDate": None})
    if isinstance(drawing, Drawing):
        texts.add_itxt(DESCRIPTION, drawing.finding)
        numbers = drawing.numbers
        rows = numbers.itertuples(index=False, name=None)
        write_atomically(folder / f"{name}.csv", as_csv(list(numbers), rows))
    image.convert("RGB").save(png, pnginfo=texts, dpi=(RC["figure.dpi"],) * 2)
    return png
