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
from overwinter.report.project_text import REMARKS_FILE, TEXT_FILE
from overwinter.study.figures import Figure
from overwinter.study.named import named_studies
from overwinter.study.registration import Standing, plan_hash
from overwinter.study.study import Study
from overwinter.sweep.manifest import Manifest, hash_of_cells

_TEMPLATES = Path(__file__).parents[1] / "report" / "templates"


def prepare_steps(
    study: Study, files: StudyFiles, keys: list[str], standing: Standing | None
) -> bool:
    """Returns whether all the study's steps are up to date."""
    shown: dict[str, Any] = dict(_study_settings(study))
    shown.update(evidence=study.evidence, labels=study.labels)
    steps = {
        "gather": GatherSettings(manifest=manifest_of(study, keys)),
        "judge": judge_settings(study, keys, standing),
        "draw": DrawSettings(**shown, figures=study.figures),
    }
    current = [stamps.prepare(files.step(name), name, each) for name, each in steps.items()]
    for name, figure in study.figures.items():
        shown["gates"] = study.file.gates if shows_gates(figure) else {}
        settings = PlotSettings(**shown, figure=figure)
        current.append(stamps.prepare(files.plot(name), "plot", settings))
    return all(current)


def shows_gates(figure: Figure) -> bool:
    return figure.type == "gates"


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


def judge_settings(study: Study, keys: list[str], standing: Standing | None) -> JudgeSettings:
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
        standing=standing,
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
) -> list[Path]:
    """Returns the pages to write. `others` have a verdict here, each with why it is stale."""
    planned = {study.name: legend_of(study) for study in studies}
    names = {*planned, *others}
    in_order = [name for name in config.studies if name in names]
    in_order += sorted(names.difference(in_order))
    read = [path for name in sorted(others) for path in _files_shown(layout.of(name))]
    page = None if config.quick else config.results_page
    text = TEXT_FILE if TEXT_FILE.is_file() and not config.quick else None
    remarks = page.with_name(REMARKS_FILE.name) if page else REMARKS_FILE if text else None
    read += [path for path in (text, remarks) if path and path.exists()]
    shipped = named_studies() if page else {}
    settings = PublishSettings(
        studies=in_order,
        stale={name: reason for name, reason in sorted(others.items()) if reason},
        planned=planned,
        text=str(text) if text else None,
        remarks=str(remarks) if remarks else None,
        results_page=str(page) if page else None,
        shipped=[name for name in in_order if name in shipped],
        files={str(path): file_digest(path) for path in read}
        | {path.name: file_digest(path) for path in sorted(_TEMPLATES.glob("*"))},
    )
    stamps.prepare(layout.publish, "publish", settings)
    return [layout.report, *([page] if page else []), layout.publish.stamp]


def _files_shown(files: StudyFiles) -> list[Path]:
    others = [files.summary, files.decision, *sorted(files.figures.glob("*.csv"))]
    return [files.verdict, *files.pictures(), *(path for path in others if path.exists())]
