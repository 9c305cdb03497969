"""What the plan tells the steps after the simulation, so that none rereads the study file."""

import os
import shlex
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict

from overwinter.files import file_digest, write_if_changed
from overwinter.layout import Layout, StudyFiles
from overwinter.pipeline.config import Config
from overwinter.pipeline.freshness import study_files
from overwinter.pipeline.stamps import Part
from overwinter.plugins.fingerprint import fingerprint
from overwinter.report.legend import Legend, legend_of, main_metrics
from overwinter.report.methods import Design
from overwinter.report.project_text import REMARKS_FILE, TEXT_FILE, read_project_text
from overwinter.study.comparisons import Comparison
from overwinter.study.figures import Figure
from overwinter.study.gates import Gate
from overwinter.study.locked import plan_hash
from overwinter.study.named import named_studies
from overwinter.study.registration import RegistrationStatus
from overwinter.study.study import Study
from overwinter.sweep.manifest import Manifest
from overwinter.worlds.description import Pooled
from overwinter.worlds.finding import describe
from overwinter.worlds.labels import Labels

_TEMPLATES = Path(__file__).parents[1] / "report" / "templates"


class StepSettings(BaseModel):
    model_config = ConfigDict(defer_build=True)

    code: list[Any]  # fingerprints, so that a step reruns when its code changes

    def write(self, path: Path) -> None:
        """Only the fields that were set, since a gate's validation depends on its keys."""
        write_if_changed(path, self.model_dump_json(exclude_unset=True))

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls.model_validate_json(path.read_bytes())


class StudySettings(StepSettings):
    manifest: Manifest
    folders: list[tuple[str, ...]]  # of each point's user code, to check its cells' records
    axes: list[str]
    design: Design
    labels: Labels
    evidence: str
    pooled_by: str | None  # the world, if it has metrics that no single cell gives
    about: dict[str, Any]  # it goes into the verdict as it is
    gates: dict[str, Gate]
    comparisons: dict[str, list[Comparison]]
    registration: RegistrationStatus | None
    figures: dict[str, Figure]

    @property
    def metrics(self) -> list[str]:
        """Those that are known beforehand."""
        return list(self.labels.metrics)

    @property
    def pooled(self) -> Mapping[str, Pooled]:
        return describe(self.pooled_by).pooled if self.pooled_by else {}

    def gathered(self, files: StudyFiles) -> Part:
        return Part(files.stamp("gather"), [self.code, self.manifest], [files.runs, files.curves])

    def judged(self, files: StudyFiles) -> Part:
        claims = [self.about, self.gates, self.comparisons, self.registration]
        outputs = [files.summary, files.runs_csv, files.tests, files.verdict]
        return Part(files.stamp("judge"), [self._shown(files), claims], outputs)

    def typeset(self, files: StudyFiles) -> Part:
        settings = [self.judged(files).settings, self.figures]
        return Part(files.stamp("typeset"), settings, files.typeset_tables)

    def drawn(self, files: StudyFiles, name: str) -> Part:
        """Editing a gate redraws only the figures that show gates."""
        figure = self.figures[name]
        rest = self.judged(files).settings if figure.type == "gates" else self._shown(files)
        return Part(files.stamp(f"plots/{name}"), [rest, figure], files.drawings([name]))

    def stale_outputs(self, files: StudyFiles) -> list[Path]:
        parts = [self.gathered(files), self.judged(files), self.typeset(files)]
        parts += [self.drawn(files, name) for name in self.figures]
        # Everything else rests on the runs table, whose measured times may come out otherwise.
        stale = [part for part in parts if not part.is_current()]
        return [path for part in (parts if parts[0] in stale else stale) for path in part.outputs]

    def _shown(self, files: StudyFiles) -> object:
        return [self.gathered(files).settings, self.axes, self.labels, self.evidence]


def study_settings(
    study: Study,
    keys: list[str],
    folders: list[tuple[str, ...]],
    registration: RegistrationStatus | None,
) -> StudySettings:
    pooled = study.description.pooled
    optional = {
        "models": [model._asdict() for model in study.models],
        "runs_without": study.runs_without,
        "samples": study.samples,
        "tuned": study.written.get("tuned"),
    }
    return StudySettings(
        code=[
            fingerprint("overwinter.pipeline.steps.finish"),
            # The step finds a world by a computed name, so its own fingerprint misses this code.
            [[p.metrics, fingerprint(p.statistic.__module__).syntax] for p in pooled.values()],
        ],
        manifest=Manifest(
            study=study.name,
            path=str(study.path),
            world=study.file.world.type,
            points=[point.at for point in study.points],
            privileges=[point.privilege for point in study.points],
            seeds=study.seeds,
            keys=keys,
            metrics=[name for name in study.metrics if name not in pooled],
            unconfirmed=study.unconfirmed,
        ),
        folders=folders,
        axes=list(study.axes),
        design=Design.of(study),
        labels=study.labels,
        evidence=study.evidence,
        pooled_by=study.world_reference if pooled else None,
        about={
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
        },
        gates=study.file.gates,
        comparisons=study.comparisons,
        registration=registration,
        figures=study.figures,
    )


class PublishSettings(StepSettings):
    studies: list[str]
    stale: dict[str, str]  # why, for each study whose verdict no longer holds
    commands: dict[str, str]  # that run the studies which this run leaves as they are
    planned: dict[str, Legend]  # the studies that this run asked for
    text: Path | None  # the files of the project's own words
    remarks: Path | None
    results_page: Path | None
    picture: Path | None  # of the headline, if its studies are here
    shipped: list[str]
    files: dict[str, str]  # the digests of what it reads that no rule makes

    def published(self, layout: Layout) -> Part:
        pages = [layout.report, *filter(None, [self.results_page, self.picture])]
        return Part(layout.publish.stamp, self, pages)


def publish_settings(
    config: Config, studies: list[Study], others: Mapping[str, str | None]
) -> PublishSettings:
    """`others` have a verdict, each with why it is stale."""
    planned = {study.name: legend_of(study) for study in studies}
    names = {*planned, *others}
    in_order = [name for name in config.studies if name in names]
    in_order += sorted(names.difference(in_order))
    page = None if config.quick else config.results_page
    text = TEXT_FILE if TEXT_FILE.is_file() and not config.quick else None
    remarks = page.with_name(REMARKS_FILE.name) if page else REMARKS_FILE if text else None
    read = [text, remarks]
    for files in map(config.layout.of, sorted(others)):
        read += [files.verdict, files.summary, files.decision]
        read += [*files.pictures(), *sorted(files.figures.glob("*.csv"))]
    # A user's own study in a clone is not on the project's page, and must not rewrite it.
    words = read_project_text(text) if text else None
    shipped = (words.answers if words else named_studies()) if page else {}
    page = page if planned.keys() & shipped else None
    is_drawn = words and words.headline and words.headline.studies <= names
    return PublishSettings(
        code=[fingerprint("overwinter.pipeline.steps.publish")],
        studies=in_order,
        stale={name: reason for name, reason in sorted(others.items()) if reason},
        commands=_commands(config.layout, others),
        planned=planned,
        text=text,
        remarks=remarks,
        results_page=page,
        picture=page.with_name("overview.svg") if page and is_drawn else None,
        shipped=[name for name in in_order if name in shipped],
        files={str(path): file_digest(path) for path in read if path and path.exists()}
        | {path.name: file_digest(path) for path in sorted(_TEMPLATES.glob("*"))},
    )


def _commands(layout: Layout, names: Collection[str]) -> dict[str, str]:
    paths, named = study_files(layout) if names else {}, named_studies()
    return {
        name: shlex.join(
            ["snakemake", "--cores", "all", name]
            if name in named
            else ["overwinter", "run", f"./{os.path.relpath(paths[name])}"]
        )
        for name in sorted(paths.keys() & names)
    }
