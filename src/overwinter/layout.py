"""Where the workflow's files lie, relative to the folder that it runs in."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Layout:
    results: Path = Path("results")
    figures: Path = Path("figures")

    def quick(self) -> "Layout":
        return Layout(self.results / "_quick", self.figures / "_quick")

    @property
    def store(self) -> Path:
        return self.results / "store"

    @property
    def work(self) -> Path:
        """Plans, receipts and logs. Deleting it loses no result."""
        return self.results / "_work"

    @property
    def package(self) -> Path:
        """Where a conda environment finds Overwinter itself."""
        return self.work / "package"

    @property
    def tables(self) -> Path:
        """The logs that this run's jobs need, as they were read."""
        return self.work / "tables"

    @property
    def failures(self) -> Path:
        return self.work / "failures"

    @property
    def allowance(self) -> Path:
        return self.work / "calls"

    @property
    def report(self) -> Path:
        return self.results / "report.html"

    @property
    def publish(self) -> "StepFiles":
        return StepFiles(self.work / "publish.json", self.work / "publish.stamp")

    @property
    def histories(self) -> Path:
        """Case logs that `advise` made from repositories."""
        return self.results / "_histories"

    @property
    def explained(self) -> Path:
        return self.figures / "_explain"

    def job(self, name: str) -> Path:
        return self.work / "jobs" / f"{name}.json"

    def receipt(self, name: str) -> Path:
        return self.work / "jobs" / f"{name}.done"

    def preparation(self, step: str, name: str) -> "StepFiles":
        return StepFiles(self.work / step / f"{name}.json", self.work / step / f"{name}.done")

    @property
    def logs(self) -> Path:
        return self.work / "logs"

    def log(self, name: str) -> Path:
        return self.logs / f"{name}.log"

    def of(self, study: str) -> "StudyFiles":
        return StudyFiles(self.results / study, self.figures / study, self.work / "studies" / study)


@dataclass(frozen=True)
class StepFiles:
    """What the plan tells a step, and what the step leaves to show that it is done."""

    settings: Path
    stamp: Path


@dataclass(frozen=True)
class StudyFiles:
    results: Path
    figures: Path
    work: Path

    @property
    def runs(self) -> Path:
        return self.results / "runs.parquet"

    @property
    def runs_csv(self) -> Path:
        return self.results / "runs.csv"

    @property
    def curves(self) -> Path:
        return self.results / "curves.parquet"

    @property
    def summary(self) -> Path:
        return self.results / "summary.csv"

    @property
    def tests(self) -> Path:
        return self.results / "tests.parquet"

    @property
    def verdict(self) -> Path:
        return self.results / "verdict.json"

    @property
    def replies(self) -> Path:
        return self.results / "replies.jsonl"

    @property
    def typeset_tables(self) -> list[Path]:
        names = ("summary", "gates", "methods")
        return [self.figures / f"{name}.{suffix}" for name in names for suffix in ("md", "tex")]

    @property
    def advice(self) -> list[Path]:
        """What `advise` adds. No rule makes it, but it goes stale with the rest."""
        return [*self.drawings(["advice"]), self.decision]

    @property
    def decision(self) -> Path:
        return self.results / "decision.json"

    def drawings(self, names: list[str]) -> list[Path]:
        suffixes = ("png", "pdf", "csv")
        return [self.figures / f"{name}.{suffix}" for name in names for suffix in suffixes]

    def pictures(self) -> list[Path]:
        return sorted(self.figures.glob("*.png"))

    @property
    def settings(self) -> Path:
        return self.work / "settings.json"

    def stamp(self, part: str) -> Path:
        return self.work / f"{part}.stamp"
