"""Bring a study's folder of figures up to date: its typeset tables, and each figure."""

from overwinter.analysis.metrics import metrics_in
from overwinter.files import write_atomically
from overwinter.layout import Layout, StudyFiles
from overwinter.pipeline.settings import DrawSettings, PlotSettings
from overwinter.pipeline.stamps import is_current, read_settings, stamp
from overwinter.pipeline.study_data import filled_in, read_data, with_verdict
from overwinter.report.tables import gates_table, metrics_of_interest, summary_table
from overwinter.report.typeset import TYPESETTERS


def run(layout: Layout, study: str) -> None:
    files = layout.of(study)
    settings = read_settings(files.step("draw"), DrawSettings)
    _delete_dropped_figures(files, settings)
    if not is_current(files.step("draw")):
        _typeset(files, settings)
    for name in settings.figures:
        if not is_current(files.plot(name)):
            _plot(files, name)


def _typeset(files: StudyFiles, settings: DrawSettings) -> None:
    data = with_verdict(read_data(files, settings), files)
    figures = {name: filled_in(each, data, settings) for name, each in settings.figures.items()}
    measured = metrics_in(data.runs, settings.axes, settings.metrics)
    metrics = metrics_of_interest(figures, data, measured)
    tables = {"summary": summary_table(data, metrics), "gates": gates_table(data)}
    for path in files.typeset_tables:
        write_atomically(path, TYPESETTERS[path.suffix](tables[path.stem]))
    stamp(files.step("draw"), files.typeset_tables)


def _plot(files: StudyFiles, name: str) -> None:
    from overwinter.report.figures import draw_figures  # Matplotlib is slow to import

    settings = read_settings(files.plot(name), PlotSettings)
    data = read_data(files, settings)
    if settings.gates:
        data = with_verdict(data, files)
    draw_figures({name: filled_in(settings.figure, data, settings)}, data, files.figures)
    stamp(files.plot(name), files.drawings([name]))


def _delete_dropped_figures(files: StudyFiles, settings: DrawSettings) -> None:
    """One that the study no longer asks for would go stale. Files put there by others stay."""
    for old in files.plot("any").stamp.parent.glob("*.stamp"):
        if old.stem not in settings.figures:
            for path in (*files.drawings([old.stem]), files.plot(old.stem).settings, old):
                path.unlink(missing_ok=True)
