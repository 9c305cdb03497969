"""A study's result in one line. This module imports no third-party library."""

import json
from collections import Counter, defaultdict
from pathlib import Path

from overwinter.report.comparisons import WORST_FIRST, GateResult, gates_of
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
    words = {"PASS": "holds" if counts["PASS"] == 1 else "hold", "FAIL": "rejected"}
    parts: list[str] = []
    for outcome in filter(counts.get, ("PASS", "FAIL", "INCONCLUSIVE")):
        count = counts[outcome] if parts else counted(counts[outcome], "gate")
        parts.append(f"{count} {words.get(outcome, 'undecided')}")
    return ", ".join(parts) or "no gates"


def registration_notes(record: Row) -> list[str]:
    """What must stand beside a verdict: why its lock does not hold, and any earlier outcome."""
    lock = record["registration"] or {}
    notes = [f"Not registered: {reason}." for reason in lock.get("differences", ())]
    if earlier := earlier_verdicts(record):
        notes.append(f"Before it was amended: {', then '.join(earlier)}.")
    return notes + [
        f"The same gates were registered as {each['study']} on {each['date'][:10]}: "
        f"{each['verdict']}."
        for each in lock.get("other_attempts", ())
    ]


def earlier_verdicts(record: Row) -> list[str]:
    amendments = (record["registration"] or {}).get("amendments", ())
    return [each["earlier_verdict"] for each in amendments if each.get("earlier_verdict")]


def reruns_one_order(record: Row) -> bool:
    return bool(record.get("ran_on", {}).get("one_order"))


def blind_spot(record: Row) -> str:
    """How rare a failure its seeds could miss. Nothing, for a verdict that does not say."""
    if reruns_one_order(record):
        return "Reruns of one log's order could miss any failure on other work."
    if "could_miss" not in record:
        return ""
    noun = "sample" if "samples" in record else "seed"
    return (
        f"Its {counted(record['seeds'], noun)} could miss a failure that strikes up to "
        f"{100 * record['could_miss']:.2g}% of {noun}s."
    )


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
    over = f", averaged over {counted(scenarios, 'scenario')}" if scenarios > 1 else ""
    if not others:
        return f"{best.name} has {number(best.mean)} for {measure.words}{over}."
    end = "lowest" if measure.lower_is_better else "highest"
    lead = measure.lead(best.mean - others[0].mean)
    return (
        f"{subject or best.name} is {end} in {measure.words}{over}: "
        f"{number(best.mean)}, {lead} {others[0].name}."
    )


def _from_gates(gates: list[GateResult]) -> str:
    """The first gate's figure, and all gates by outcome. The one that does worst says why."""
    by_outcome = defaultdict(list)
    for gate in gates:
        by_outcome[gate.outcome].append(gate)
    worst = min(by_outcome, key=WORST_FIRST.index)
    sentences = [gates[0].sentence]
    for outcome, (first, *more) in by_outcome.items():
        names = [gate.title for gate in (first, *more)]
        if outcome == worst != "PASS":
            reasons = ["" if first is gates[0] else first.worst, f"the claim was {first.needed}"]
            if outcome == "INCONCLUSIVE" and first.value:  # a note such as "one seed"
                reasons.append(first.rows[0]["note"])
            names[0] += f" ({'; '.join(filter(None, reasons))})"
        sentences.append(f"{OUTCOME_WORDS[outcome]}: {listed(names)}.")
    return " ".join(sentences)
