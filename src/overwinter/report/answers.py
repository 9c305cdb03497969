"""A study's result in one line. This module imports no third-party library."""

import json
from collections import Counter, defaultdict
from pathlib import Path

from overwinter.report.comparisons import WORST_FIRST, Gated, gates_of
from overwinter.report.quantities import Row, counted, listed, number
from overwinter.report.ranking import Ranking, main_metrics, rank, read_summary

NO_GATES = "NO GATES"
OUTCOME_WORDS = {"PASS": "Holds", "FAIL": "Rejected", "INCONCLUSIVE": "Undecided"}


def verdict_word(record: Row) -> str:
    """The file says INCONCLUSIVE for a study with no gates, which would mislead a reader."""
    return str(record["verdict"]) if record["gates"] else NO_GATES


def tally(record: Row) -> str:
    """As in `4 gates hold, 1 rejected`."""
    counts = Counter(record["gates"].values())
    words = {"PASS": "hold" + "s" * (counts["PASS"] == 1), "FAIL": "rejected"}
    parts: list[str] = []
    for outcome in filter(counts.get, ("PASS", "FAIL", "INCONCLUSIVE")):
        count = counts[outcome] if parts else counted(counts[outcome], "gate")
        parts.append(f"{count} {words.get(outcome, 'undecided')}")
    return ", ".join(parts) or "no gates"


def one_line_answer(verdict: Path) -> str:
    """From the path of a verdict.json, and for a study with no gates, the summary beside it."""
    return answer_of(json.loads(verdict.read_bytes()), verdict.with_name("summary.csv"))


def answer_of(record: Row, summary: Path) -> str:
    if record["gates"]:
        return " ".join(_from_gates(gates_of(record)).split())
    rows = read_summary(record, summary)
    rankings = (rank(record, rows, metric) for metric in main_metrics(record, rows))
    ranking = next(filter(None, rankings), None)
    return " ".join(leader(ranking).split()) if ranking else "It has no means to compare."


def leader(ranking: Ranking, subject: str = "") -> str:
    """A sentence on the best policy. It makes no claim that the lead is significant."""
    best, *others = ranking.contenders
    measure, scenarios = ranking.measure, len(ranking.scenarios)
    over = f", averaged over {counted(scenarios, 'scenario')}" * (scenarios > 1)
    if not others:
        return f"{best.name} has {number(best.mean)} for {measure.words}{over}."
    end = "lowest" if measure.lower_is_better else "highest"
    lead = measure.lead(best.mean - others[0].mean)
    return (
        f"{subject or best.name} is {end} in {measure.words}{over}: "
        f"{number(best.mean)}, {lead} {others[0].name}."
    )


def _from_gates(gates: list[Gated]) -> str:
    """The first gate's figure, and all gates by outcome. The one that does worst says why."""
    by_outcome = defaultdict(list)
    for gate in gates:
        by_outcome[gate.outcome].append(gate)
    worst = min(by_outcome, key=WORST_FIRST.index)
    sentences = [gates[0].sentence]
    for outcome, (first, *more) in by_outcome.items():
        names = [gate.title for gate in (first, *more)]
        if outcome == worst != "PASS":
            reasons = [first.worst] * (first is not gates[0]) + [f"the claim was {first.needed}"]
            if outcome == "INCONCLUSIVE" and first.value:  # a note such as "one seed"
                reasons.append(first.rows[0]["note"])
            names[0] += f" ({'; '.join(filter(None, reasons))})"
        sentences.append(f"{OUTCOME_WORDS[outcome]}: {listed(names)}.")
    return " ".join(sentences)
