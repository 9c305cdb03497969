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
from overwinter.report.ranking import read_rows
from overwinter.study.document import read_document
from overwinter.study.validation import StrictModel, validate

TEXT_FILE = Path("config/report_text.yaml")
REMARKS_FILE = Path("docs/claims.yaml")

_BLANKS = SandboxedEnvironment(undefined=jinja2.StrictUndefined)
_BLANKS.filters |= {"percent": "{:.0%}".format, "commas": "{:,}".format}
_compiled = cache(_BLANKS.from_string)
_BY_LOG = "logs"  # the figure of a headline study that has a dot for each log


class Answer(StrictModel):
    written_for: str  # see `signature`
    text: str


class Topic(StrictModel):
    title: str
    about: str
    studies: dict[str, Answer]


class Headline(StrictModel):
    study: str
    figure: str
    at: dict[str, Any]  # the scenario that its numbers are from, unless they name another
    title: str
    lead: str
    facts: dict[str, str]
    recommendation: str
    code: str
    limits: list[str]
    policies: dict[str, str]
    metrics: list[str]  # the columns of the table of policies
    scope: str  # what that table covers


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


class Blanks:
    """What a text can ask of one study's results. What is not there raises a LookupError."""

    def __init__(self, finding: Finding, at: Mapping[str, Any] | None = None) -> None:
        self._finding, self._at = finding, dict(at or {})

    def fill(self, text: str, **more: object) -> str:
        finding = self._finding
        names = {gate.name: gate for gate in finding.gates} | self._at | more
        names |= {key: finding.record.get(key) for key in ("seeds", "grid", "runs_without")}
        asks = {each.__name__: each for each in (self.value, self.mean, self.lead, self.worst_log)}
        try:
            return _compiled(text).render(names | asks)
        except (jinja2.TemplateError, TypeError, ValueError) as error:
            raise LookupError(f"{text}: {error}") from None

    def value(self, policy: str, metric: str, **at: Any) -> float:
        """A mean. `at` names axes by their last word, and must leave one scenario."""
        wanted = {"policy": policy, "metric": metric} | self._at | at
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

    def worst_log(self, policy: str, rival: str, metric: str) -> dict[str, str]:
        by_name = {path.stem: path for path in self._finding.pictures}
        rows = read_rows(by_name[_BY_LOG].with_suffix(".csv"))
        scores = {(r["policy"], r["sample"]): r["mean"] for r in rows if r["metric"] == metric}
        leads = [(float(scores[policy, at]) - float(scores[rival, at]), at) for _, at in scores]
        difference, name = sorted(leads)[0]
        return {"name": name, "lead": self._measure(metric).lead(difference)}

    def _measure(self, metric: str) -> Measure:
        return Measure.of(self._finding.record, metric)
