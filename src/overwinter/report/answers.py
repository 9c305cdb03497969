"""A study's result in one line. This module imports no third-party library."""

import json
from collections import Counter, defaultdict
from pathlib import Path

from overwinter.report.comparisons import WORST_FIRST, Gated, gates_of
from overwinter.report.quantities import Row, counted, listed, number
from overwinter.report.ranking import Ranking, main_metrics, rank, read_rows

NO_GATES = "NO GATES"
OUTCOME_WORDS = {"PASS": "Holds", "FAIL": "Rejected", "INCONCLUSIVE": "Undecided"}


def verdict_word(record: Row) -> str:
    """The file says INCONCLUSIVE for a study with no gates, which would mislead a reader."""
    return str(record["verdict"]) if record["gates"] else NO_GATES


def tally(record: Row) -> str:
    """As in `4 hold, 1 rejected`."""
    counts = Counter(record["gates"].values())
    held = counts["PASS"]
    parts = {
        f"{held} hold{'s' * (held == 1)}": held,
        f"{counts['FAIL']} rejected": counts["FAIL"],
        f"{counts['INCONCLUSIVE']} undecided": counts["INCONCLUSIVE"],
    }
    return ", ".join(words for words, count in parts.items() if count) or "no gates"


def one_line_answer(verdict: Path) -> str:
    """From the path of a verdict.json, and for a study with no gates, the summary beside it."""
    return answer_of(json.loads(verdict.read_bytes()), verdict.with_name("summary.csv"))


def answer_of(record: Row, summary: Path) -> str:
    if record["gates"]:
        return " ".join(_from_gates(gates_of(record)).split())
    rows = read_rows(summary)
    rankings = (rank(record, rows, metric) for metric in main_metrics(record, rows))
    ranking = next(filter(None, rankings), None)
    return " ".join(leader(ranking).split()) if ranking else "It has no means to compare."


def leader(ranking: Ranking) -> str:
    """A sentence on the best policy. It makes no claim that the lead is significant."""
    best, *others = ranking.contenders
    measure, scenarios = ranking.measure, len(ranking.scenarios)
    over = f", averaged over {counted(scenarios, 'scenario')}" * (scenarios > 1)
    if not others:
        return f"{best.name} has {number(best.mean)} for {measure.words}{over}."
    end = "lowest" if measure.lower_is_better else "highest"
    lead = measure.lead(best.mean - others[0].mean)
    return (
        f"{best.name} is {end} in {measure.words}{over}: "
        f"{number(best.mean)}, {lead} {others[0].name}."
    )


def _from_gates(gates: list[Gated]) -> str:
    """Gates by outcome. Figures go with the first gate, and with the first that does worst."""
    by_outcome = defaultdict(list)
    for gate in gates:
        by_outcome[gate.outcome].append(gate)
    worst = min(by_outcome, key=WORST_FIRST.index)
    sentences = []
    for outcome, same in by_outcome.items():
        names = [gate.title for gate in same]
        if outcome in (worst, gates[0].outcome):
            claimed = f"; the claim was {same[0].needed}" * (outcome != "PASS")
            names[0] += f" ({same[0].worst}{claimed})"
        sentences.append(f"{OUTCOME_WORDS[outcome]}: {listed(names)}.")
    return " ".join(sentences)
