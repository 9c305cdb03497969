"""The top of a user's report: what one study found, and what to do about it."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from overwinter.report.answers import leader, tally, verdict_word
from overwinter.report.findings import Finding
from overwinter.report.legend import Legend
from overwinter.report.listing import ListedStudy
from overwinter.report.quantities import Measure, counted, listed, over_seeds
from overwinter.report.ranking import Ranking, main_rankings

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
    code: str = ""

    @property
    def terms(self) -> dict[str, str]:
        texts = [*(each.label for each in self.measures), *(row.meaning for row in self.policies)]
        return terms_for(" ".join([self.title, self.lead, *texts]))


def opening_of(entry: ListedStudy, legend: Legend) -> Opening:
    opening = _from_results(entry, legend)
    if decision := entry.finding.decision:
        limits = [*decision.caveats, *_limits(entry.finding)]
        changed = replace(opening, title=decision.sentence, lead=opening.title, limits=limits)
        return replace(changed, recommendation="", figure="advice", code=decision.code)
    return opening


def _from_results(entry: ListedStudy, legend: Legend) -> Opening:
    finding, record = entry.finding, entry.finding.record
    budget = finding.decision and finding.decision.budget
    summary = [row for row in finding.summary if not budget or row["budget"] == str(budget)]
    rankings = main_rankings(record, summary)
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


def terms_for(text: str) -> dict[str, str]:
    """Terms of memory are given only if `text` uses them, since a user's world may be another."""
    used = {t: m for t, m in _OF_MEMORY.items() if re.search(rf"(?i)\b{t.removesuffix('y')}", text)}
    return used | _OF_STUDIES
