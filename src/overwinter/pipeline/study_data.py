"""Read a study's tables for the steps that show them."""

from dataclasses import replace

import pandas as pd

from overwinter.analysis.metrics import metrics_in, with_pooled
from overwinter.layout import StudyFiles
from overwinter.pipeline.settings import DisplaySettings
from overwinter.report.data import StudyData
from overwinter.report.findings import read_finding
from overwinter.study.figures import Figure
from overwinter.worlds.finding import EVERY_METRIC
from overwinter.worlds.labels import Metric

_MOST_DRAWN = 4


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
