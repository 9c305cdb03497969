"""The list of studies, each with its answer in one line."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from overwinter.report.answers import OUTCOME_WORDS, answer_of
from overwinter.report.findings import Finding
from overwinter.report.project_text import Answer, Blanks, ProjectText, signature
from overwinter.report.quantities import listed


class ListedStudy(NamedTuple):
    finding: Finding
    answer: str
    exceptions: str = ""  # the gates that did not hold, if the answer may not name them


class Group(NamedTuple):
    title: str
    about: str
    entries: list[ListedStudy]


def grouped(findings: Sequence[Finding], text: ProjectText) -> list[Group]:
    """A user's studies come first, by world, and then the project's, by topic."""
    by_name, answers = {each.name: each for each in findings}, text.answers
    by_world = defaultdict(list)
    for finding in (each for each in findings if each.name not in answers):
        by_world[finding.record["world"]].append(entry_of(finding, None))
    groups = [
        Group(f"Your studies in {world}" if len(by_world) > 1 else "Your studies", "", entries)
        for world, entries in by_world.items()
    ]
    for topic in text.topics:
        entries = [entry_of(by_name[n], answers[n]) for n in topic.studies if n in by_name]
        if entries:
            groups.append(Group(topic.title, topic.about, entries))
    return groups


def entry_of(finding: Finding, written: Answer | None) -> ListedStudy:
    if finding.decision:
        return ListedStudy(finding, finding.decision.sentence)
    if written and written.written_for == signature(finding.record):
        with suppress(LookupError):
            return ListedStudy(finding, Blanks(finding).fill(written.text), _exceptions(finding))
    return ListedStudy(finding, answer_of(finding.record, finding.folder / "summary.csv"))


def _exceptions(finding: Finding) -> str:
    names = {
        OUTCOME_WORDS[outcome]: [gate.title for gate in finding.gates if gate.outcome == outcome]
        for outcome in ("FAIL", "INCONCLUSIVE")
    }
    return " ".join(f"{word}: {listed(each, 5)}." for word, each in names.items() if each)
