"""What a run has to do, and how it begins."""

import json
import shutil
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from overwinter.layout import Layout, StudyFiles
from overwinter.models import allowance
from overwinter.pipeline import job_environment
from overwinter.pipeline.preparation import ModelNeeds, Receipts
from overwinter.pipeline.resources import JobResources
from overwinter.report.quantities import counted
from overwinter.study.lock import record_numbers
from overwinter.study.registration import RegistrationStatus


@dataclass
class StudyPlan:
    files: StudyFiles
    figures: list[str]
    cells: int
    missing: set[str]
    stale: list[Path]  # the outputs that are to be made again
    registration: RegistrationStatus | None
    receipts: list[Path] = field(default_factory=list)

    @property
    def finished(self) -> Path:
        """The output of `finish_study`. The planner deletes it to make that rule run."""
        return self.files.stamp("finish")

    @property
    def outputs(self) -> list[Path]:
        files = self.files
        tables = [files.runs, files.runs_csv, files.curves, files.summary, files.tests]
        drawings = [*files.drawings(self.figures), *files.typeset_tables]
        return [*tables, files.verdict, *drawings, self.finished]


@dataclass
class Plan:
    layout: Layout
    models: ModelNeeds = field(default_factory=ModelNeeds)
    studies: dict[str, StudyPlan] = field(default_factory=dict)
    jobs: dict[str, JobResources] = field(default_factory=dict)
    waits: dict[str, Receipts] = field(default_factory=dict)  # what must come before each job
    notes: list[str] = field(default_factory=list)
    downloads: list[str] = field(default_factory=list)
    on_cluster: bool = False
    variables: set[str] = field(default_factory=set)  # of the environment, that cells' keys hold

    def describe(self, by_study: bool = True) -> list[str]:
        lines = [f"Note: {note}" for note in dict.fromkeys(self.notes)]
        for name, study in self.studies.items() if by_study else ():
            state = "" if study.stale else "; up to date"
            lines.append(f"{name}: {len(study.missing):,} of {study.cells:,} cells missing{state}")
        missing = set().union(*(study.missing for study in self.studies.values()))
        cells, jobs = counted(len(missing), "cell"), counted(len(self.jobs), "job")
        lines.append(f"In all: {cells} missing, in {jobs}.")
        return lines + self.downloads + self.models.lines()

    def is_done(self) -> bool:
        return self.layout.publish.stamp.exists()

    def begin(self) -> list[str]:
        """Get ready for the jobs, and return any notes. A dry run does not call it."""
        if self.is_done():
            return []
        notes = self.models.check_servers()
        if self.on_cluster:
            notes += job_environment.share(self.variables)
        allowance.grant(self.layout.allowance, self.models.cap)
        self._delete_stale_outputs()
        shutil.rmtree(self.layout.failures, ignore_errors=True)
        shutil.rmtree(self.layout.logs, ignore_errors=True)
        for path in self.layout.job("").parent.glob("*"):
            if path.stem not in self.jobs:
                path.unlink(missing_ok=True)
        return notes

    def _delete_stale_outputs(self) -> None:
        for study in self.studies.values():
            verdict, lock = study.files.verdict, study.registration
            if verdict in study.stale and lock and lock.numbers:  # save them before the results go
                with suppress(PermissionError):
                    record_numbers(Path(lock.lock), lock.hash, lock.numbers)
            if study.stale and verdict.exists():
                self.layout.report.unlink(missing_ok=True)
            for path in study.stale:
                path.unlink(missing_ok=True)


def stored_verdict(files: StudyFiles) -> dict[str, Any]:
    try:
        return dict(json.loads(files.verdict.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}
