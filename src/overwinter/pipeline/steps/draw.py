"""Bring a study's folder of figures up to date: its typeset tables, and each figure."""

from dataclasses import replace

import pandas as pd

from overwinter.analysis.summary import metrics_in, with_pooled
from overwinter.files import write_atomically
from overwinter.layout import Layout, StudyFiles
from overwinter.pipeline.settings import DisplaySettings, DrawSettings, PlotSettings
from overwinter.pipeline.stamps import is_current, read_settings, stamp
from overwinter.report.data import StudyData
from overwinter.report.findings import read_finding
from overwinter.report.tables import gates_table, metrics_of_interest, summary_table
from overwinter.report.typeset import TYPESETTERS
from overwinter.study.figures import Figure
from overwinter.worlds.finding import EVERY_METRIC
from overwinter.worlds.labels import Metric

_MOST_DRAWN = 4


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


def read_data(files: StudyFiles, settings: DisplaySettings) -> StudyData:
    """Load the runs and curves. `with_verdict` adds the tests."""
    runs = with_pooled(pd.read_parquet(files.runs), settings.axes, settings.pooled)
    unlabelled = {name: Metric(name) for name in metrics_in(runs, settings.axes, settings.metrics)}
    return StudyData(
        description=replace(settings.labels, metrics=unlabelled | dict(settings.labels.metrics)),
        evidence=settings.evidence,
        axes=settings.axes,
        gates=settings.gates,
        runs=runs,
        tests=pd.DataFrame(),
        curves_file=files.curves,
    )


def with_verdict(data: StudyData, files: StudyFiles) -> StudyData:
    finding = read_finding(files.verdict, [], files.runs)
    tests = pd.read_parquet(files.tests)
    return replace(data, tests=tests, status=finding.status_in_full, lacking=finding.lacking)


def filled_in(figure: Figure, data: StudyData, settings: DisplaySettings) -> Figure:
    """The default figure of a world whose metrics are known only after it has run."""
    if figure.y != [EVERY_METRIC]:
        return figure
    measured = metrics_in(data.runs, settings.axes, settings.metrics)
    return figure.model_copy(update={"y": measured[:_MOST_DRAWN]})
