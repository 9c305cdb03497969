"""Make whichever of a study's tables, verdict and figures are not up to date."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa

from overwinter.analysis.gates import apply_gates, build_verdict, verdict_text
from overwinter.analysis.summary import (
    as_csv,
    metrics_in,
    summarise,
    with_curve_points,
    with_pooled,
)
from overwinter.cache.parquet import write_stamped
from overwinter.files import write_atomically
from overwinter.layout import Layout, StudyFiles
from overwinter.measures import is_measured_time
from overwinter.pipeline.job_status import wait_for_stored
from overwinter.pipeline.settings import StudySettings
from overwinter.pipeline.steps.draw import draw
from overwinter.study.lock import record_numbers
from overwinter.study.looks import keep_look_at
from overwinter.study.registration import registration_of
from overwinter.sweep.manifest import hash_of_cells
from overwinter.sweep.tables import write_tables


class Judgement(NamedTuple):
    summary: str  # as CSV
    tests: pd.DataFrame
    verdict: dict[str, Any]


def run(layout: Layout, name: str) -> None:
    """`name` is STUDY/LAST, where LAST is the part to stop after: gather, judge or draw."""
    study, last = name.split("/")
    files = layout.of(study)
    settings = StudySettings.read(files.settings)
    if not settings.gathered(files).is_current():
        wait_for_stored(layout)
        keys = write_tables(settings.manifest, settings.folders, layout, files)
        # What a cell uses is known only once it has run. The next plan will have these same keys.
        settings.manifest = replace(settings.manifest, keys=keys)
        settings.write(files.settings)
        settings.gathered(files).record()
    if last != "gather" and not settings.judged(files).is_current():
        _write_verdict(settings, files)
        settings.judged(files).record()
    if last == "draw":
        draw(settings, files)


def judge(settings: StudySettings, runs: pd.DataFrame, curves: Path) -> Judgement:
    axes, gates, comparisons = settings.axes, settings.gates, settings.comparisons
    runs = with_pooled(runs, axes, settings.pooled)
    shares = settings.labels.shares
    metrics = [m for m in metrics_in(runs, axes, settings.metrics) if not is_measured_time(m)]
    summary = as_csv(summarise(runs, axes, metrics, shares), "%.10g")

    gated = {metric for gate in gates.values() for metric in gate.metrics}
    runs = with_curve_points(runs, axes, curves, gated)
    tests = apply_gates(runs, axes, gates, comparisons, settings.about["alpha"], shares)

    def registration(rows: list[dict[str, Any]]) -> dict[str, Any]:
        return registration_of(settings.registration, summary, rows)

    manifest = settings.manifest
    about = settings.about | {"cells": hash_of_cells(manifest.points, manifest.keys)}
    return Judgement(summary, tests, build_verdict(tests, gates, about, registration))


def _write_verdict(settings: StudySettings, files: StudyFiles) -> None:
    runs = pd.read_parquet(files.runs)
    summary, tests, verdict = judge(settings, runs, files.curves)
    keep_look_at(verdict, Path(settings.manifest.path), settings.manifest.seeds)
    if settings.registration:
        # A first confirming run goes into the lock, so the next plan will have this status.
        status = settings.registration.after_run(summary, verdict["comparisons"])
        settings.registration = status
        settings.write(files.settings)
        try:
            if status.numbers:
                record_numbers(Path(status.lock), status.hash, status.numbers)
        except OSError as error:
            print(f"Warning: {status.lock} cannot take its numbers: {error}", file=sys.stderr)
    write_atomically(files.runs_csv, as_csv(runs))
    write_atomically(files.summary, summary)
    provenance = {key: verdict[key] for key in ("study", "world", "cells")}
    write_stamped(files.tests, pa.Table.from_pandas(tests, preserve_index=False), **provenance)
    write_atomically(files.verdict, verdict_text(verdict))
