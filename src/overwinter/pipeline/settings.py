"""What the plan tells each step after the simulation, so that none rereads the study file."""

from collections.abc import Mapping
from typing import Any

from pydantic import ConfigDict

from overwinter.report.legend import Legend
from overwinter.study.comparisons import Comparison
from overwinter.study.figures import Figure
from overwinter.study.gates import Gate
from overwinter.study.registration import RegistrationStatus
from overwinter.study.validation import StrictModel
from overwinter.sweep.manifest import Manifest
from overwinter.worlds.description import Pooled
from overwinter.worlds.finding import describe
from overwinter.worlds.labels import Labels


class StepSettings(StrictModel):
    model_config = ConfigDict(strict=False)  # JSON has no tuples and no dataclasses

    code: list[Any] = []  # fingerprints, so that a step reruns when its code changes


class GatherSettings(StepSettings):
    manifest: Manifest


class StudySettings(StepSettings):
    axes: list[str]
    gates: dict[str, Gate]
    metrics: list[str]  # those that are known beforehand
    pooled_by: str | None  # the world, if it has metrics that no single cell gives

    @property
    def pooled(self) -> Mapping[str, Pooled]:
        return describe(self.pooled_by).pooled if self.pooled_by else {}


class JudgeSettings(StudySettings):
    about: dict[str, Any]  # it goes into the verdict as it is
    comparisons: dict[str, list[Comparison]]
    shares: list[str]
    registration: RegistrationStatus | None


class DisplaySettings(StudySettings):
    evidence: str
    labels: Labels


class PlotSettings(DisplaySettings):
    """`gates` is empty unless the figure shows them, so that editing a gate redraws no other."""

    figure: Figure


class DrawSettings(DisplaySettings):
    figures: dict[str, Figure]


class PublishSettings(StepSettings):
    studies: list[str]
    stale: dict[str, str]  # why, for each study whose verdict no longer holds
    planned: dict[str, Legend]  # the studies that this run asked for
    text: str | None  # the files of the project's own words
    remarks: str | None
    results_page: str | None
    shipped: list[str]
    files: dict[str, str]  # the digests of what it reads that no rule makes
