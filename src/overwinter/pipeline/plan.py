"""What a run has to do, and what it says before it starts and if it fails."""

import json
import shutil
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from overwinter.layout import Layout, StudyFiles
from overwinter.models import allowance
from overwinter.pipeline.faults import last_error
from overwinter.pipeline.model_needs import ModelNeeds
from overwinter.pipeline.preparation import Receipts
from overwinter.pipeline.resources import Request
from overwinter.study.lock import record_numbers
from overwinter.study.registration import Standing


@dataclass
class StudyPlan:
    files: StudyFiles
    figures: dict[str, bool]  # by name, whether it shows the gates
    cells: int
    missing: set[str]
    outdated: bool  # whether its present results came from other cells, or lack some
    up_to_date: bool
    standing: Standing | None
    receipts: list[Path] = field(default_factory=list)

    @property
    def plots(self) -> list[Path]:
        """The files of its figures, and their stamps."""
        stamps = [self.files.plot(name).stamp for name in self.figures]
        return [*self.files.drawings(list(self.figures)), *stamps]

    @property
    def outputs(self) -> list[Path]:
        """Tables and stamps count too, or a fresh clone's committed files would look complete."""
        files = self.files
        tables = [files.runs, files.runs_csv, files.curves, files.summary, files.tests]
        steps = [files.step(name).stamp for name in ("gather", "judge", "draw")]
        return [*tables, files.verdict, *self.plots, *files.typeset_tables, *steps]


@dataclass
class Plan:
    layout: Layout
    models: ModelNeeds = field(default_factory=ModelNeeds)
    studies: dict[str, StudyPlan] = field(default_factory=dict)
    jobs: dict[str, Request] = field(default_factory=dict)
    waits: dict[str, Receipts] = field(default_factory=dict)  # what must come before each job
    notes: list[str] = field(default_factory=list)
    downloads: list[str] = field(default_factory=list)
    pages: list[Path] = field(default_factory=list)

    def describe(self, by_study: bool = True) -> str:
        lines = [f"Note: {note}" for note in dict.fromkeys(self.notes)]
        lines += [
            f"{name}: {len(study.missing):,} of {study.cells:,} cells missing"
            + "; up to date" * study.up_to_date
            for name, study in self.studies.items()
            if by_study
        ]
        missing = set().union(*(study.missing for study in self.studies.values()))
        lines.append(f"In all: {len(missing):,} cells missing, in {len(self.jobs):,} jobs.")
        return "\n".join(lines + self.downloads + self.models.lines())

    def clear_the_way(self) -> None:
        """Delete outdated outputs and old logs. It runs just before jobs, so never in a dry run."""
        self.models.check_servers()
        allowance.grant(self.layout.allowance, self.models.cap)
        for study in (study for study in self.studies.values() if study.outdated):
            if (lock := study.standing) and lock.numbers:  # save them before the results go
                with suppress(PermissionError):
                    record_numbers(Path(lock.lock), lock.hash, lock.numbers)
            if study.files.verdict.exists():
                self.layout.report.unlink(missing_ok=True)
            for path in (*study.outputs, *study.files.advice):
                path.unlink(missing_ok=True)
        shutil.rmtree(self.layout.failures, ignore_errors=True)
        shutil.rmtree(self.layout.logs, ignore_errors=True)
        for path in self.layout.job("").parent.glob("*"):
            if path.stem not in self.jobs:
                path.unlink(missing_ok=True)

    def announce_failures(self) -> None:
        """Print the reason at the end of each failed step's log."""
        failed = (log for log in self.layout.logs.rglob("*.log") if not self._succeeded(log))
        for text in sorted(set(map(last_error, failed)) - {""}):
            print(f"\n{text}\n", file=sys.stderr)
        if unjudged := [name for name, s in self.studies.items() if not s.files.verdict.exists()]:
            print(f"No verdict for: {', '.join(unjudged)}.", file=sys.stderr)

    def _succeeded(self, log: Path) -> bool:
        return log.stem in self.jobs and self.layout.receipt(log.stem).exists()


def stored_verdict(files: StudyFiles) -> dict[str, Any]:
    try:
        return dict(json.loads(files.verdict.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}
