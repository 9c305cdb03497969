"""Bring a study's folder of figures up to date: its tables, its methods, and each figure."""

from dataclasses import replace

import pandas as pd

from overwinter.analysis.summary import metrics_in, with_pooled
from overwinter.files import write_atomically
from overwinter.layout import StudyFiles
from overwinter.pipeline.settings import StudySettings
from overwinter.report.data import StudyData
from overwinter.report.findings import read_finding
from overwinter.report.methods import methods_paragraph
from overwinter.report.pictures import read_pictures
from overwinter.report.tables import gates_table, metrics_of_interest, summary_table
from overwinter.report.typeset import TEXT_SETTERS, TYPESETTERS
from overwinter.worlds.finding import EVERY_METRIC
from overwinter.worlds.labels import Metric

_MOST_DRAWN = 4


def draw(settings: StudySettings, files: StudyFiles) -> None:
    # A figure that the study no longer asks for would go stale. Files put there by others stay.
    for old in read_pictures(files.pictures()):
        if old.is_ours and old.name not in settings.figures and old.path not in files.advice:
            for path in files.drawings([old.name]):
                path.unlink(missing_ok=True)

    data = read_data(settings, files)
    measured = metrics_in(data.runs, settings.axes, settings.metrics)
    # The default figure of a user's world can name its metrics only once they are known.
    figures = {
        name: each.model_copy(update={"y": measured[:_MOST_DRAWN]})
        if each.y == [EVERY_METRIC]
        else each
        for name, each in settings.figures.items()
    }
    if not (part := settings.typeset(files)).is_current():
        metrics = metrics_of_interest(figures, data, measured)
        tables = {"summary": summary_table(data, metrics), "gates": gates_table(data)}
        finding = read_finding(files.verdict, [], files.runs)
        methods = methods_paragraph(finding, settings.gates, settings.design)
        for path in part.outputs:
            if path.stem in tables:
                write_atomically(path, TYPESETTERS[path.suffix](tables[path.stem]))
            else:
                write_atomically(path, TEXT_SETTERS[path.suffix](methods) + "\n")
        part.record()
    for name, figure in figures.items():
        if not (part := settings.drawn(files, name)).is_current():
            from overwinter.report.figures import draw_figures  # Matplotlib is slow to import

            draw_figures({name: figure}, data, files.figures)
            part.record()


def read_data(settings: StudySettings, files: StudyFiles) -> StudyData:
    runs = with_pooled(pd.read_parquet(files.runs), settings.axes, settings.pooled)
    unlabelled = {name: Metric(name) for name in metrics_in(runs, settings.axes, settings.metrics)}
    finding = read_finding(files.verdict, [], files.runs)
    return StudyData(
        description=replace(settings.labels, metrics=unlabelled | dict(settings.labels.metrics)),
        evidence=settings.evidence,
        axes=settings.axes,
        gates=settings.gates,
        runs=runs,
        tests=pd.read_parquet(files.tests),
        curves_file=files.curves,
        status=finding.status_in_full,
        lacking=finding.lacking,
    )
