"""Draw one figure. No other step imports Matplotlib."""

from overwinter.layout import Layout
from overwinter.pipeline.settings import PlotSettings
from overwinter.pipeline.stamps import read_settings, stamp
from overwinter.pipeline.study_data import filled_in, read_data, with_verdict
from overwinter.report.figures import draw_figures


def run(layout: Layout, study_and_figure: str) -> None:
    study, name = study_and_figure.split("/")
    files = layout.of(study)
    settings = read_settings(files.plot(name), PlotSettings)
    data = read_data(files, settings)
    if settings.gates:
        data = with_verdict(data, files)
    draw_figures({name: filled_in(settings.figure, data, settings)}, data, files.figures)
    stamp(files.plot(name), files.drawings([name]))
