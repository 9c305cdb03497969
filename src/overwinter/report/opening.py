"""The top of the report: what one study found, what to do about it, and the list of studies."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

from overwinter.report.answers import OUTCOME_WORDS, answer_of, leader, tally, verdict_word
from overwinter.report.findings import Finding
from overwinter.report.legend import Legend
from overwinter.report.project_text import Answer, Blanks, Headline, ProjectText, signature
from overwinter.report.quantities import Measure, counted, listed, over_seeds
from overwinter.report.ranking import Ranking, main_metrics, rank
from overwinter.report.style import marked

_MOST_METRICS = 2
_OF_MEMORY = {
    "Hit": "A task for which memory showed the note with the right answer.",
    "Return": "A task that needs something again after a long silence.",
    "Family": "A kind of task. It is active while such tasks come, and dormant in a silence.",
    "Skill": "A lesson that can be used again. An episode is only the record of one task.",
    "Regret": "The reward lost against the best choice at each step.",
}
_OF_STUDIES = {
    "Policy": "The rule that decides what memory keeps, and what it shows.",
    "Budget": "The most that memory may hold.",
    "Point": "One hundredth of a share: 0.50 is 10 points above 0.40.",
    "Seed": "One repeat of every run. On real logs it is one log, or one stretch of time.",
    "Gate": "A claim that a study tests. It holds, is rejected, or stays undecided for lack of "
    "evidence. Tests are paired by seed, and Holm-adjusted within a study.",
    "Registered": "The plan was fixed before its results were seen. Other studies are exploratory.",
    "† and ‡": "Marks for yardsticks that no agent could run: † was given the truth, and ‡ had no "
    "budget.",
}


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


class PolicyRow(NamedTuple):
    name: str
    meaning: str
    scores: list[float | None]  # for each measure of the opening
    is_own: bool = False


@dataclass(frozen=True)
class Opening:
    finding: Finding
    title: str
    lead: str
    figure: str  # its name
    recommendation: str
    limits: list[str]
    measures: list[Measure]
    policies: list[PolicyRow]
    scope: str  # of the policies' scores
    facts: dict[str, str] = field(default_factory=dict)  # a number, by what it is
    code: str = ""

    @property
    def terms(self) -> dict[str, str]:
        texts = [*(each.label for each in self.measures), *(row.meaning for row in self.policies)]
        return _terms_for(" ".join([self.title, self.lead, *texts]))


def opening_of(
    entries: Sequence[ListedStudy], text: ProjectText, planned: Mapping[str, Legend]
) -> Opening | None:
    """On the user's own study, if this run had one, or else on the project's headline."""
    by_name, headline = {entry.finding.name: entry for entry in entries}, text.headline
    own = [name for name in planned if name not in text.answers]
    names = [*own, *([headline.study] if headline else []), *planned, *by_name]
    entry = next((by_name[name] for name in names if name in by_name), None)
    if entry is None:
        return None
    if headline and headline.study == entry.finding.name:
        with suppress(LookupError):
            return _as_written(headline, text, by_name)
    opening = _from_results(entry, planned.get(entry.finding.name, Legend([], {}, [])))
    if decision := entry.finding.decision:
        limits = [*decision.caveats, *_limits(entry.finding)]
        changed = replace(opening, title=decision.sentence, lead=opening.title, limits=limits)
        return replace(changed, recommendation="", figure="advice", code=decision.code)
    return opening


def _as_written(
    headline: Headline, text: ProjectText, entries: Mapping[str, ListedStudy]
) -> Opening:
    def checked(name: str) -> Finding:
        finding = entries[name].finding
        if text.answers[name].written_for != signature(finding.record):
            raise LookupError(f"{name} no longer gives what the headline was written for")
        return finding

    def see(name: str) -> str:
        status = checked(name).status
        state = "" if status == "registered" else f", {status}"
        return f"{entries[name].answer.removesuffix('.')} ({name}{state})."

    finding = checked(headline.study)
    blanks = Blanks(finding, headline.at)

    def fill(words: str) -> str:
        return blanks.fill(words, see=see)

    privileges = {row["policy"]: row["privilege"] for row in finding.summary}
    return Opening(
        finding=finding,
        title=fill(headline.title),
        lead=fill(headline.lead),
        figure=headline.figure,
        facts={fill(label): fill(value) for label, value in headline.facts.items()},
        recommendation=fill(headline.recommendation),
        code=fill(headline.code),
        scope=fill(headline.scope),
        limits=[*map(fill, headline.limits), finding.blind_spot, *finding.registration_warnings],
        measures=[Measure.of(finding.record, metric) for metric in headline.metrics],
        policies=[
            PolicyRow(
                marked(name, privileges[name]),
                meaning,
                [blanks.value(name, metric) for metric in headline.metrics],
            )
            for name, meaning in headline.policies.items()
        ],
    )


def _from_results(entry: ListedStudy, legend: Legend) -> Opening:
    finding, record = entry.finding, entry.finding.record
    budget = finding.decision and finding.decision.budget
    summary = [row for row in finding.summary if not budget or row["budget"] == str(budget)]
    names = main_metrics(record, summary)
    labelled = [name for name in names if name in record.get("metrics", ())]
    ranked = (rank(record, summary, name) for name in labelled or names)
    rankings = list(islice(filter(None, ranked), _MOST_METRICS))
    scores = [{each.policy: each.mean for each in ranking.policies} for ranking in rankings]
    count = len(rankings[0].scenarios) if rankings else 1
    scenarios = f", and over {count:,} scenarios: the combinations of the other axes"
    scenarios = scenarios if count > 1 else ""
    scenarios += f", at {budget:,} tokens" if budget else ""
    verdict = f"{verdict_word(record)}: {tally(record)}. " if record["gates"] else ""
    shown = {ranking.measure.name for ranking in rankings}
    counts = [int(row["n"]) for row in summary if row["metric"] in shown and row.get("n")]
    drawn = [path.stem for path in finding.pictures]
    return Opening(
        finding=finding,
        title=record["question"] or finding.name,
        lead=verdict + entry.answer,
        figure=next((name for name in (*legend.figures, *drawn) if name in drawn), ""),
        recommendation=_recommendation(rankings),
        limits=[*_ranking_limits(rankings, summary), *_limits(finding)],
        measures=[ranking.measure for ranking in rankings],
        scope=f"Means over {over_seeds(counts or [record['seeds']])}{scenarios}.",
        policies=[
            PolicyRow(
                p.name,
                legend.policies.get(p.policy, ""),
                [s.get(p.policy) for s in scores],
                p.policy in legend.own,
            )
            for ranking in rankings[:1]
            for p in ranking.policies
        ],
    )


def _recommendation(rankings: list[Ranking]) -> str:
    if not rankings:
        return "None: the policies have no means to compare."
    first = rankings[0]
    if sum(not each.privilege for each in first.policies) < 2:
        return "None: it takes two policies that an agent could run. Add a baseline to the study."
    best = first.contenders[0]
    level = [p.name for p in first.contenders if first.measure.is_level(p.mean - best.mean)]
    sentences = [
        f"On these means, use {' or '.join(level)}.",
        leader(first, "It" if len(level) == 1 else ""),
    ]
    for ranking in rankings:
        same = [each for each in ranking.contenders if each.policy == best.policy]
        is_news = ranking is not first or len(first.scenarios) > 1
        if is_news and same and (case := ranking.worst_case(same[0])):
            difference, rival, place = case
            lead = ranking.measure.lead(difference)
            metric = f" in {ranking.measure.words}" if ranking is not first else ""
            subject = f"At worst ({place}), it" if place else "It"
            sentences.append(f"{subject} is {lead} {rival.name}{metric}.")
    return " ".join(sentences)


def _ranking_limits(rankings: list[Ranking], summary: list[dict[str, str]]) -> list[str]:
    limits = []
    for measure in (ranking.measure for ranking in rankings[:1]):
        limits.append("The ranking compares means. A lead is tested only where a gate claims it.")
        if measure.label == measure.name and not measure.lower_is_better:
            limits.append(f"A higher {measure.name} is taken to be better.")
        rows = (row for row in summary if row["metric"] == measure.name and not row["mean"])
        if names := listed(list(dict.fromkeys(row["policy"] for row in rows))):
            limits.append(f"The ranking leaves out where {measure.words} is undefined for {names}.")
    return limits


def _limits(finding: Finding) -> list[str]:
    record = finding.record
    limits = [f"Evidence: {record['evidence']}, over {counted(record['seeds'], 'seed')}."]
    if finding.gates and finding.blind_spot:
        limits.append(finding.blind_spot)
    if record["registration"] is None:
        limits.append("It is exploratory: its plan was not registered before it ran.")
    return limits + finding.warnings


def _terms_for(text: str) -> dict[str, str]:
    """Terms of memory are given only if `text` uses them, since a user's world may be another."""
    used = {t: m for t, m in _OF_MEMORY.items() if re.search(rf"(?i)\b{t.removesuffix('y')}", text)}
    return used | _OF_STUDIES
