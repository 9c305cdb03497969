"""Work out each step's settings."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from overwinter.analysis.limits import shares_of
from overwinter.files import file_digest
from overwinter.layout import Layout, StudyFiles
from overwinter.pipeline import stamps
from overwinter.pipeline.config import Config
from overwinter.pipeline.settings import (
    DrawSettings,
    GatherSettings,
    JudgeSettings,
    PlotSettings,
    PublishSettings,
    StudySettings,
)
from overwinter.plugins.fingerprint import fingerprint
from overwinter.report.legend import legend_of, main_metrics
from overwinter.report.project_text import REMARKS_FILE, TEXT_FILE, read_project_text
from overwinter.study.locked import plan_hash
from overwinter.study.named import named_studies
from overwinter.study.registration import RegistrationStatus
from overwinter.study.study import Study
from overwinter.sweep.manifest import Manifest, hash_of_cells

_TEMPLATES = Path(__file__).parents[1] / "report" / "templates"


def prepare_steps(
    study: Study, files: StudyFiles, keys: list[str], registration: RegistrationStatus | None
) -> list[Path]:
    """Returns the stale outputs: those of each step that has changed, or rests on one that has."""
    shown: dict[str, Any] = dict(_study_settings(study))
    shown.update(evidence=study.evidence, labels=study.labels)
    gathering = GatherSettings(manifest=manifest_of(study, keys))
    is_gathered = stamps.prepare(files.step("gather"), "gather", gathering)
    judging = judge_settings(study, keys, registration)
    is_judged = stamps.prepare(files.step("judge"), "judge", judging) and is_gathered
    drawing = DrawSettings(**shown, figures=study.figures)
    is_typeset = stamps.prepare(files.step("draw"), "draw", drawing) and is_judged
    parts = [
        (is_gathered, [files.runs, files.curves]),
        (is_judged, [files.summary, files.runs_csv, files.tests, files.verdict]),
        (is_typeset, files.typeset_tables),
    ]
    for name, figure in study.figures.items():
        shows_gates = figure.type == "gates"
        shown["gates"] = study.file.gates if shows_gates else {}
        is_drawn = stamps.prepare(files.plot(name), "draw", PlotSettings(**shown, figure=figure))
        has_inputs = is_judged if shows_gates else is_gathered
        parts.append((is_drawn and has_inputs, files.drawings([name])))
    return [path for is_current, outputs in parts if not is_current for path in outputs]


def manifest_of(study: Study, keys: list[str]) -> Manifest:
    return Manifest(
        study=study.name,
        path=str(study.path),
        world=study.file.world.type,
        points=[point.at for point in study.points],
        privileges=[point.privilege for point in study.points],
        seeds=study.seeds,
        keys=keys,
        metrics=[name for name in study.metrics if name not in study.description.pooled],
        unconfirmed=study.unconfirmed,
    )


def judge_settings(
    study: Study, keys: list[str], registration: RegistrationStatus | None
) -> JudgeSettings:
    optional = {
        "models": [model._asdict() for model in study.models],
        "runs_without": study.runs_without,
        "samples": study.samples,
        "tuned": study.written.get("tuned"),
    }
    about = {
        "study": study.name,
        "question": study.file.question,
        "world": study.file.world.type,
        "evidence": study.evidence,
        **{key: value for key, value in optional.items() if value},
        "metrics": main_metrics(study),
        "alpha": study.file.alpha,
        "grid": study.axes,
        "seeds": len(study.seeds),
        "ran_on": study.ran_on,
        "plan": plan_hash(study),
        "cells": hash_of_cells(keys),
    }
    return JudgeSettings(
        **dict(_study_settings(study)),
        about=about,
        comparisons=study.comparisons,
        shares=sorted(shares_of(study.labels)),
        registration=registration,
    )


def _study_settings(study: Study) -> StudySettings:
    pooled = study.description.pooled
    return StudySettings(
        axes=list(study.axes),
        gates=study.file.gates,
        metrics=list(study.metrics),
        pooled_by=study.world_reference if pooled else None,
        # The steps find a world by a computed name, so their own fingerprints miss this code.
        code=[[p.metrics, fingerprint(p.statistic.__module__).syntax] for p in pooled.values()],
    )


def prepare_publishing(
    layout: Layout, config: Config, studies: list[Study], others: Mapping[str, str | None]
) -> bool:
    """Returns whether they are up to date. `others` have a verdict, each with why it is stale."""
    planned = {study.name: legend_of(study) for study in studies}
    names = {*planned, *others}
    in_order = [name for name in config.studies if name in names]
    in_order += sorted(names.difference(in_order))
    read = [path for name in sorted(others) for path in _files_shown(layout.of(name))]
    page = None if config.quick else config.results_page
    text = TEXT_FILE if TEXT_FILE.is_file() and not config.quick else None
    remarks = page.with_name(REMARKS_FILE.name) if page else REMARKS_FILE if text else None
    read += [path for path in (text, remarks) if path and path.exists()]
    # A user's own study in a clone is not on the project's page, and must not rewrite it.
    shipped = (read_project_text(text).answers if text else named_studies()) if page else {}
    settings = PublishSettings(
        studies=in_order,
        stale={name: reason for name, reason in sorted(others.items()) if reason},
        planned=planned,
        text=str(text) if text else None,
        remarks=str(remarks) if remarks else None,
        results_page=str(page) if planned.keys() & shipped else None,
        shipped=[name for name in in_order if name in shipped],
        files={str(path): file_digest(path) for path in read}
        | {path.name: file_digest(path) for path in sorted(_TEMPLATES.glob("*"))},
    )
    return stamps.prepare(layout.publish, "publish", settings)


def _files_shown(files: StudyFiles) -> list[Path]:
    others = [files.summary, files.decision, *sorted(files.figures.glob("*.csv"))]
    return [files.verdict, *files.pictures(), *(path for path in others if path.exists())]
