"""The project's headline: what each rule keeps on each kind of work, and where the gains lie."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from overwinter.report.findings import Finding
from overwinter.report.listing import ListedStudy
from overwinter.report.project_text import Blanks, Headline, ProjectText, Work, fill, signature
from overwinter.report.quantities import Measure

_METRIC = "overall"


class Bar(NamedTuple):
    label: str
    value: float
    kind: str = "rival"  # or "ours", or "yardstick"


@dataclass(frozen=True)
class Panel:
    """One kind of work. Gains are differences of `overall`."""

    headline: Headline
    work: Work
    keeping_study: Finding
    finding_study: Finding

    def score(self, policy: str) -> float:
        return Blanks(self.keeping_study).value(policy, _METRIC, budget=self.work.budget)

    def lead(self, difference: float) -> str:
        return Measure.of(self.keeping_study.record, _METRIC).lead(difference)

    @property
    def ours(self) -> float:
        return self.score(self.headline.policy)

    @property
    def unbounded(self) -> float:
        return self.score(self.headline.yardstick)

    @property
    def by_cosine(self) -> float:
        """With no budget, and the plain search."""
        return Blanks(self.finding_study).value(self.headline.yardstick, _METRIC, world="cosine")

    @property
    def best_rival(self) -> str:
        return max(self.headline.rivals, key=self.score)

    @property
    def over_baseline(self) -> float:
        return self.ours - self.score(self.headline.baseline)

    @property
    def over_best_rival(self) -> float:
        return self.ours - self.score(self.best_rival)

    @property
    def from_finding(self) -> float:
        return self.unbounded - self.by_cosine

    @property
    def bars(self) -> list[Bar]:
        return [
            Bar(self.headline.policy, self.ours, "ours"),
            *(Bar(name, self.score(name)) for name in self.headline.rivals),
            Bar("no budget", self.unbounded, "yardstick"),
            Bar("no budget, cosine", self.by_cosine, "yardstick"),
        ]


def panels_of(text: ProjectText, findings: Mapping[str, Finding]) -> list[Panel]:
    """None, unless the headline's studies are all here, with the means that it draws."""
    if (headline := text.headline) is None:
        return []
    try:
        panels = [
            Panel(headline, work, findings[work.keeping], findings[work.finding])
            for work in headline.work
        ]
        return [panel for panel in panels if panel.bars]
    except LookupError:
        return []


@dataclass(frozen=True)
class Overview:
    panels: list[Panel]
    title: str
    lead: str
    recommendation: str
    code: str
    limits: list[str]
    policies: dict[str, str]

    @property
    def studies(self) -> list[Finding]:
        return [study for p in self.panels for study in (p.keeping_study, p.finding_study)]


def overview_of(text: ProjectText, entries: Mapping[str, ListedStudy]) -> Overview | None:
    """None if a study is missing, or no longer gives what the headline was written for."""
    panels = panels_of(text, {name: entry.finding for name, entry in entries.items()})
    if not (panels and (headline := text.headline)):
        return None

    for name in headline.studies:
        if text.answers[name].written_for != signature(entries[name].finding.record):
            return None

    def see(name: str) -> str:
        if name not in entries:
            return f"The study {name} has no result here."
        finding = entries[name].finding
        state = "" if finding.status == "registered" else f", {finding.status}"
        return f"{entries[name].answer.removesuffix('.')} ({name}{state})."

    worst = min(panels, key=lambda panel: panel.over_best_rival)
    names = {"see": see, "work": panels, "worst": worst}
    try:
        return Overview(
            panels,
            title=fill(headline.title, names),
            lead=fill(headline.lead, names),
            recommendation=fill(headline.recommendation, names),
            code=fill(headline.code, names),
            limits=[fill(limit, names) for limit in headline.limits],
            policies={headline.policy: headline.meaning, **headline.rivals},
        )
    except LookupError:
        return None
