"""Finish a study's folder of figures: typeset its tables, and remove figures that it dropped."""

import json
from contextlib import suppress

from overwinter.analysis.pooled import metrics_in
from overwinter.files import write_atomically
from overwinter.layout import Layout, StudyFiles
from overwinter.pipeline.settings import DrawSettings
from overwinter.pipeline.stamps import read_settings, stamp
from overwinter.pipeline.study_data import filled_in, read_data, with_verdict
from overwinter.report.tables import gates_table, metrics_of_interest, summary_table
from overwinter.report.typeset import TYPESETTERS


def run(layout: Layout, study: str) -> None:
    files = layout.of(study)
    step = files.step("draw")
    settings = read_settings(step, DrawSettings)
    data = with_verdict(read_data(files, settings), files)
    figures = {name: filled_in(each, data, settings) for name, each in settings.figures.items()}
    _remove_dropped_figures(files, list(figures))
    measured = metrics_in(data.runs, settings.axes, settings.metrics)
    metrics = metrics_of_interest(figures, data, measured)
    tables = {"summary": summary_table(data, metrics), "gates": gates_table(data)}
    for path in files.typeset_tables:
        write_atomically(path, TYPESETTERS[path.suffix](tables[path.stem]))
    stamp(step, files.typeset_tables)


def _remove_dropped_figures(files: StudyFiles, names: list[str]) -> None:
    """One that the study no longer asks for would go stale. Files put there by others stay."""
    drawn = files.work / "drawn.json"
    with suppress(FileNotFoundError, ValueError, TypeError):  # none yet, or a damaged list
        for name in set(json.loads(drawn.read_bytes())).difference(names):
            for path in (*files.drawings([name]), files.plot(name).settings):
                path.unlink(missing_ok=True)
    write_atomically(drawn, json.dumps(names))
