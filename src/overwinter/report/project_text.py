"""The words that this project wrote for its own report, with blanks that the results fill.

Each text names the plan and the outcomes that it was written for. With any others it is not used,
and the report words the result itself, as it does for a user's study.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, Literal

import jinja2
from jinja2.sandbox import SandboxedEnvironment

from overwinter.report.findings import Finding
from overwinter.report.quantities import Measure, Row, number
from overwinter.study.document import read_document
from overwinter.study.validation import StrictModel, validate

TEXT_FILE = Path("config/report_text.yaml")
REMARKS_FILE = Path("docs/claims.yaml")

_BLANKS = SandboxedEnvironment(undefined=jinja2.StrictUndefined)
_BLANKS.filters |= {"percent": "{:.0%}".format, "commas": "{:,}".format}
_compiled = cache(_BLANKS.from_string)


class Answer(StrictModel):
    written_for: str  # see `signature`
    text: str


class Topic(StrictModel):
    title: str
    about: str
    studies: dict[str, Answer]


class Work(StrictModel):
    title: str
    about: str
    budget: int
    keeping: str  # the study in which all policies have one search
    finding: str  # the study that also has a variant of the world named "cosine"


class Headline(StrictModel):
    policy: str
    meaning: str
    rivals: dict[str, str]  # each with its meaning
    baseline: str  # one of them
    yardstick: str
    work: list[Work]
    title: str
    lead: str
    recommendation: str
    code: str
    limits: list[str]

    @property
    def studies(self) -> set[str]:
        return {name for work in self.work for name in (work.keeping, work.finding)}


class ProjectText(StrictModel):
    format: Literal[1] = 1
    headline: Headline | None = None
    topics: list[Topic] = []

    @property
    def answers(self) -> dict[str, Answer]:
        return {name: answer for topic in self.topics for name, answer in topic.studies.items()}


def read_project_text(path: Path = TEXT_FILE) -> ProjectText:
    if not path.is_file():
        return ProjectText()
    document = read_document(path)
    with document.at():
        return validate(ProjectText, document.data)


def signature(record: Row) -> str:
    """The start of the plan's hash, and the first letter of each gate's outcome."""
    outcomes = "".join(outcome[0] for outcome in record["gates"].values())
    return f"{record['plan'][:6]} {outcomes or 'none'}"


def fill(text: str, names: Mapping[str, object]) -> str:
    """A blank that the results cannot fill raises a LookupError."""
    try:
        return _compiled(text).render(names)
    except (jinja2.TemplateError, TypeError, ValueError) as error:
        raise LookupError(f"{text}: {error}") from None


class Blanks:
    """What a text can ask of one study's results."""

    def __init__(self, finding: Finding) -> None:
        self._finding = finding

    def fill(self, text: str) -> str:
        finding = self._finding
        names: dict[str, Any] = {gate.name: gate for gate in finding.gates}
        names |= {key: finding.record.get(key) for key in ("seeds", "grid", "runs_without")}
        return fill(text, names | {ask.__name__: ask for ask in (self.value, self.mean, self.lead)})

    def value(self, policy: str, metric: str, **at: Any) -> float:
        """A mean. `at` names axes by their last word, and must leave one scenario."""
        wanted = {"policy": policy, "metric": metric} | at
        rows = self._finding.summary
        axes = {column.rpartition(".")[2]: column for column in rows[0]}
        for axis, value in wanted.items():
            rows = [row for row in rows if row[axes[axis]] == str(value)]
        if len(rows) != 1 or not rows[0]["mean"]:
            raise LookupError(f"no single mean for {wanted}")
        return float(rows[0]["mean"])

    def mean(self, policy: str, metric: str, **at: Any) -> str:
        return number(self.value(policy, metric, **at))

    def lead(self, policy: str, rival: str, metric: str, **at: Any) -> str:
        difference = self.value(policy, metric, **at) - self.value(rival, metric, **at)
        return self._measure(metric).lead(difference)

    def _measure(self, metric: str) -> Measure:
        return Measure.of(self._finding.record, metric)
