"""In words: the measured hits, the decision and its checks."""

import math
from dataclasses import replace

from overwinter.advice.decision import Judge
from overwinter.advice.hits import ALL, METRICS, RETURNS, YARDSTICK, Hits, ratio
from overwinter.advice.plain import paragraph, percent, points, shortened, table
from overwinter.advice.record import Advice, Check, Estimate, Option
from overwinter.advice.setup import Setup

_TITLES = {ALL: "Hits on all tasks", RETURNS: "Hits on returns"}
_COLUMNS = 6


def tell_hits(judge: Judge) -> str:
    hits, reported = judge.hits, replace(judge, unreported=None)

    def cell(metric: str, option: Option) -> str:
        mean, low, high = hits.rate(metric, option)
        reach = "" if math.isnan(low) else f" +-{100 * max(mean - low, high - mean):.1f}"
        passes = option != YARDSTICK and judge.minds_returns and reported.accepts(option)
        return f"{100 * mean:.1f}{reach}{'*' if passes else ' '}"

    end = max(hits.budgets.index(judge.choice.budget) + 2, _COLUMNS)
    budgets, tables = hits.budgets[:end][-_COLUMNS:], []
    for metric in filter(hits.tasks, METRICS):
        rows = [
            [shortened(policy), *(cell(metric, Option(policy, budget)) for budget in budgets)]
            for policy in hits.policies
        ]
        rows.append(["no budget", *[cell(metric, YARDSTICK)] * len(budgets)])
        tables.append(table([f"{_TITLES[metric]}, %", *(f"{b:,} " for b in budgets)], rows))
    text, stretches = "\n\n".join(tables), len(hits.counts(ALL)[0])
    legend = [f"Budgets are in tokens. +- is a 95% interval over {stretches} stretches of time."]
    if "*" in text:
        legend.append(f"* keeps {_goal(judge)}, also on returns and on the latest work.")
    return "\n  ".join([text, *legend])


def take(judge: Judge) -> str:
    return f"Take {judge.choice}, which {_keeps(judge)}."


def no_bound(judge: Judge) -> str:
    smaller = [budget for budget in judge.hits.budgets if budget < judge.hits.peak]
    goal = f"{_goal(judge)}, also on returns" if judge.minds_returns else _goal(judge)
    tried = f", and with {smaller[-1]:,} no policy surely keeps {goal}" if smaller else ""
    return f"A bound buys you nothing here: all the notes take {judge.hits.peak:,} tokens{tried}."


def falls_short(judge: Judge) -> str:
    return (
        f"No decision. Within {judge.hits.budgets[-1]:,} tokens no policy surely keeps "
        f"{_goal(judge)}, also on returns and in every check. Try a larger --budget, or a lower "
        "--target."
    )


def tell_decision(advice: Advice, judge: Judge) -> str:
    option, measures = judge.choice, advice.measures
    if advice.decision:
        verdict, subject = f"Decision: {option}.", "It"
    elif advice.missing and judge.decision:
        verdict, subject = advice.sentence, f"For everyday work alone, {option} is enough. It"
    else:
        verdict, subject = advice.sentence, f"The closest is {option}. It"
    parts = [verdict, f"{subject} {_keeps(judge)}. {_losses(advice)}"]
    if advice.decision:
        parts.append(
            "After this work, on as much again as its last third, expect "
            f"{_range(measures['later'])} of tasks to be hits. That is "
            f"{_range(measures['later_of_unlimited'])} of those with no budget."
        )
    reported = replace(judge, unreported=None)
    also = " and the agent reports" if judge.unreported else ""
    relaxed = {
        "If the agent always reports (--feedback notes)": reported,
        f"If rare work does not matter{also}": replace(reported, minds_returns=False),
    }
    for condition, other in relaxed.items():
        limit = option.budget if judge.decision else judge.hits.peak
        if other.decision and other.decision.budget < limit:
            parts.append(f"{condition}, {other.decision} will do.")
    return "\n".join(map(paragraph, parts))


def tell_baseline(advice: Advice, setup: Setup, judge: Judge, present: Hits | None) -> str:
    hits, option, baseline, parts = judge.hits, judge.choice, advice.baseline, []
    assert baseline
    if present:
        [today] = present.options
        search = " and its own search" if setup.own.get("search", True) is None else ""
        search = ", here with --search" if "search" in setup.given else search
        every, returns = (percent(present.rate(metric, today).mean) for metric in METRICS)
        parts.append(
            f"Your present rule is {today}{search}. It takes up to "
            f"{present.value('peak_tokens', today):,.0f} tokens, and hits {every} of tasks and "
            f"{returns} of returns."
        )
        if not (math.isnan(same := present.value("as_recorded", today)) or setup.own.get("watch")):
            parts.append(f"Its replay shows just what the agent got in {percent(same)} of recalls.")
            if same < 1:
                parts.append("A replay has only its latest settings, and nothing that it erased.")
    theirs = present if present and setup.own else hits
    if theirs is not hits or baseline != option:
        leads = []
        for metric in filter(hits.tasks, METRICS):
            (own, tasks), (other, _) = hits.counts(metric, option), theirs.counts(metric, baseline)
            leads.append(points(ratio(own - other, tasks)) + _TITLES[metric].removeprefix("Hits"))
        parts.append(f"Against {baseline}, {option} has {', and '.join(leads)}.")
    return paragraph(*parts)


def tell_checks(advice: Advice, option: Option) -> str:
    if advice.missing:
        return ""
    rows = [
        [check.words, *(percent(check.shares.get(m, math.nan), math.inf) for m in METRICS)]
        for check in advice.checks
    ]
    title = "Does the decision hold?" if advice.decision else f"Checks of {shortened(str(option))}"
    header, *lines = table([title, "All tasks", "Returns"], rows).splitlines()
    answers = [
        f"{line}  {_answer(check)}" for line, check in zip(lines, advice.checks, strict=True)
    ]
    return "\n".join([header, *answers, "  These are shares of the hits with no budget."])


def _keeps(judge: Judge) -> str:
    every, returns = (percent(judge.hits.share(m, judge.choice).mean, math.inf) for m in METRICS)
    on_returns = f", and {returns} on returns" if judge.minds_returns else ""
    return f"keeps {every} of the hits with no budget{on_returns}"


def _losses(advice: Advice) -> str:
    new, lost, missed = (advice.measures[n].mean for n in ("never_seen", "not_held", "not_found"))
    parts = [f"{lost:z.1%} lack their note because it is not held"]
    if advice.basis != "families":
        parts.append(f"{missed:z.1%} because it is not found")
    if new:
        parts.append(f"{new:.1%} because it does not exist, even with no budget")
    return f"Of all tasks, {', and '.join(parts)}."


def _answer(check: Check) -> str:
    if check.holds is None:
        return "too few returns to tell"
    if check.holds:
        return "yes"
    return f"no, but {check.instead} does" if check.instead else "no"


def _goal(judge: Judge) -> str:
    return f"{100 * judge.target:g}% of the hits with no budget"


def _range(estimate: Estimate) -> str:
    mean, low, high = estimate
    return f"{mean:.1%}" + ("" if math.isnan(low) else f" (95% interval {low:.1%} to {high:.1%})")
