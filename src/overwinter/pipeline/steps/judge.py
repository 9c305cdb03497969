import sys
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from overwinter.analysis.gates import apply_gates, build_verdict, verdict_text
from overwinter.analysis.summary import (
    as_csv,
    metrics_in,
    summarise,
    with_curve_points,
    with_pooled,
)
from overwinter.cache.parquet import stamped
from overwinter.files import replacing, write_atomically
from overwinter.layout import Layout
from overwinter.measures import is_measured_time
from overwinter.pipeline.settings import GatherSettings, JudgeSettings
from overwinter.pipeline.stamps import read_settings, stamp, write_settings
from overwinter.study.lock import record_numbers
from overwinter.study.looks import keep_look_at
from overwinter.study.registration import registration_of


class Judgement(NamedTuple):
    summary: str  # as CSV
    tests: pd.DataFrame
    verdict: dict[str, Any]


def run(layout: Layout, study: str) -> None:
    files = layout.of(study)
    step = files.step("judge")
    settings, runs = read_settings(step, JudgeSettings), pd.read_parquet(files.runs)
    summary, tests, verdict = judgement = judge(settings, runs, files.curves)
    manifest = read_settings(files.step("gather"), GatherSettings).manifest
    keep_look_at(verdict, Path(manifest.path), manifest.seeds)
    write_settings(step, _with_numbers_recorded(settings, judgement))

    write_atomically(files.runs_csv, as_csv(runs))
    write_atomically(files.summary, summary)
    table = pa.Table.from_pandas(tests, preserve_index=False)
    schema = stamped(table.schema, study=study, world=verdict["world"], cells=verdict["cells"])
    with replacing(files.tests) as partial:
        pq.write_table(table.replace_schema_metadata(schema.metadata), partial)
    write_atomically(files.verdict, verdict_text(verdict))
    stamp(step, [files.summary, files.runs_csv, files.tests, files.verdict])


def judge(settings: JudgeSettings, runs: pd.DataFrame, curves: Path) -> Judgement:
    axes, gates, comparisons = settings.axes, settings.gates, settings.comparisons
    runs = with_pooled(runs, axes, settings.pooled)
    metrics = [m for m in metrics_in(runs, axes, settings.metrics) if not is_measured_time(m)]
    summary = as_csv(summarise(runs, axes, metrics, settings.shares), "%.10g")
    gated = {gate.metric for gate in gates.values()}
    gated |= {each.rival_metric for listed in comparisons.values() for each in listed}
    runs = with_curve_points(runs, axes, curves, gated)
    tests = apply_gates(runs, axes, gates, comparisons, settings.about["alpha"], settings.shares)

    def registration(rows: list[dict[str, Any]]) -> dict[str, Any]:
        return registration_of(settings.registration, summary, rows)

    return Judgement(summary, tests, build_verdict(tests, gates, settings.about, registration))


def _with_numbers_recorded(settings: JudgeSettings, judgement: Judgement) -> JudgeSettings:
    """Record a first confirming run in the lock. Returns the settings that the next plan gives."""
    if settings.registration is None:
        return settings
    status = settings.registration.after_run(judgement.summary, judgement.verdict["comparisons"])
    try:
        if status.numbers:
            record_numbers(Path(status.lock), status.hash, status.numbers)
    except OSError as error:
        print(f"Warning: {status.lock} cannot take its numbers: {error}", file=sys.stderr)
    return settings.model_copy(update={"registration": status})
