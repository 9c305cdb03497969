"""The log, the measured hits and the decision, in words."""

import math
from collections import Counter
from dataclasses import replace

from overwinter.advice.candidates import FOR_FAMILIES, Candidate
from overwinter.advice.decision import LEAST_RETURNS, Judge
from overwinter.advice.hits import ALL, METRICS, RETURNS, YARDSTICK, Hits, ratio
from overwinter.advice.plain import paragraph, percent, points, shortened, table
from overwinter.advice.record import Advice, Check, Estimate, Option
from overwinter.advice.setup import Setup
from overwinter.advice.studies import Grid
from overwinter.report.quantities import counted
from overwinter.streams.silence import UNITS
from overwinter.streams.stream import name_day
from overwinter.worlds.embedders import embedder_name

NOTHING_REPEATS = (
    "No answer or family comes twice, so there is nothing to remember. Check --answer-column or "
    "--family-column."
)
NOTHING_FOUND = "Even with no budget, no task of this log is shown a note that it clearly needs."
_FEEDBACK = {
    "notes": "which of the shown notes helped",
    "outcome": "whether a task went well, and not which note helped",
    "none": "nothing of how a task went",
}
_TITLES = {ALL: "Hits on all tasks", RETURNS: "Hits on returns"}
_COLUMNS, _SHORTEST_DORMANCY = 6, 3


def tell_log(setup: Setup) -> str:
    log = setup.reading
    if setup.reads_questions:
        notes, questions = len(log.note_rows), len(log.question_rows)
        size = f"{counted(notes, 'note')} and {counted(questions, 'question')}"
    elif setup.basis == "families":
        size = f"{counted(setup.rows, 'task')} of {counted(len(log.names), 'family', 'families')}"
    else:
        size = f"{counted(setup.rows, 'task')} with {counted(len(log.names), 'answer')}"
    if log.start is not None:
        size += f", from {name_day(0, log.start)} to {name_day(log.day[-1], log.start)}"
    return paragraph(f"The log has {size}.")


def tell_agent(setup: Setup) -> str:
    world = setup.world
    learning = f"The agent learns {_FEEDBACK[world['feedback']]} (--feedback)."
    if setup.basis == "families":
        return paragraph(
            f"Each family has one note, of {counted(setup.schedule.skill_tokens, 'token')}",
            "(--skill-tokens). Its first task writes it, and is not scored. A later one is a hit",
            f"if the note is held, and otherwise writes it again. {learning}",
        )
    search = f"the search {world['search']}" if world["search"] else "its own search"
    finding = f"Every policy has {search} (--search), by {embedder_name(world['embedder'])}"
    shown = f"A task is shown {counted(world.get('top_k', 0), 'note')} (--top-k)"
    replaying = {
        "text": f"{shown}, and is a hit if one has its answer. It then leaves a note of its text "
        f"and answer. {learning}",
        "questions": f"{shown}. Each question is a task, and its hit is the share of its evidence "
        f"among them. {learning}",
        "journal": "Each call is replayed as it happened. A recall is a task, and a hit if it is "
        "shown the note that it needed.",
    }
    archive = (
        "Evicted notes are still searched, so a bound loses none. Here a hit is a needed note that "
        "is held, and so at hand for the prompt."
    )
    at_hand = archive if setup.searches_archive else ""
    return paragraph(f"{finding} (--embedder).", replaying[setup.basis], at_hand)


def tell_unbounded(setup: Setup, hits: Hits) -> str:
    inferred = ""
    if setup.world.get("infer_evidence"):
        rows = setup.schedule.sample(0)[1]
        named = sum(row in rows for row in setup.reading.task_rows)
        unscored = sum(row in rows for row in setup.reading.question_rows) - hits.tasks(ALL)
        inferred = (
            f"Reports name the needed note for {counted(named, 'task')}. For "
            f"{hits.tasks(ALL) - named:,} more, it is taken to be the one that the search with no "
            f"budget clearly puts first, or that was written again. {unscored:,} have none, and "
            "are not scored."
        )
    return paragraph(
        inferred,
        f"With no budget, the notes take {hits.peak:,} tokens, and",
        f"{hits.rate(ALL, YARDSTICK).mean:.1%} of tasks are hits.",
        f"{counted(hits.tasks(RETURNS), 'task is a return', 'tasks are returns')}, after a silence",
        f"of over {_dormancy(setup)} (--dormancy).",
    )


def tell_survey(grid: Grid) -> str:
    policies = counted(len(grid.policies), "policy", "policies")
    rows = grid.setup.given.get("first") or grid.setup.rows
    return paragraph(
        f"Survey: {policies} at {counted(len(grid.budgets), 'budget')}, on {rows:,} rows",
        f"({grid.path}).",
    )


def tell_hits(judge: Judge) -> str:
    hits = judge.hits

    def cell(metric: str, option: Option) -> str:
        mean, low, high = hits.rate(metric, option)
        reach = "" if math.isnan(low) else f" +-{100 * max(mean - low, high - mean):.1f}"
        passes = option != YARDSTICK and judge.minds_returns and judge.accepts(option)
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
    return (
        "\n\n".join(tables)
        + f"\n  Budgets are in tokens. +- is a 95% interval over {len(hits.counts(ALL)[0])} "
        f"stretches of time.\n  * keeps {_goal(judge)}, also on returns and in every check."
    )


def take(judge: Judge) -> str:
    return f"Take {judge.choice}, which {_keeps(judge)}."


def no_bound(judge: Judge) -> str:
    smaller = [budget for budget in judge.hits.budgets if budget < judge.hits.peak]
    tried = f", and with {smaller[-1]:,} no policy surely keeps {_goal(judge)}" if smaller else ""
    return f"A bound buys you nothing here: all the notes take {judge.hits.peak:,} tokens{tried}."


def falls_short(judge: Judge) -> str:
    return (
        f"No decision. Within {judge.hits.budgets[-1]:,} tokens no policy surely keeps "
        f"{_goal(judge)}, also on returns and in every check. Try a larger --budget, or a lower "
        "--target."
    )


def too_few_returns(setup: Setup, hits: Hits) -> str:
    returns, usable = hits.tasks(RETURNS), int(hits.found(RETURNS))
    found = f"has {counted(returns, 'return')} after a silence of over {_dormancy(setup)}"
    if usable < returns:
        found += f", and {usable:,} of them are hits with no budget"
    longer = "Give a log that covers more time"
    if setup.rows == setup.given.get("last"):
        longer = "Take more of the log with --last"
    elif usable and LEAST_RETURNS / usable > 1.5:
        longer = f"Give a log about {math.ceil(LEAST_RETURNS / usable)} times as long"
    silences, found_after = hits.found_by_silence()
    # A silence is rounded, by less than a factor of 2.
    enough = [int(s) // 2 for s in silences if found_after[silences >= s].sum() >= LEAST_RETURNS]
    if enough and enough[-1] >= _SHORTEST_DORMANCY:
        longer += ", or count shorter silences, which say less of rare work: "
        longer += f"--dormancy {enough[-1]}"
    return f"The log {found}. A decision needs {LEAST_RETURNS}. {longer}."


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
    relaxed = {
        "If the agent always reports (--feedback notes)": replace(judge, unreported=None),
        "If rare work does not matter": replace(judge, minds_returns=False),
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


def caveats(setup: Setup, advice: Advice, policy: Candidate) -> list[str]:
    said = ["A hit is a right note in context, and a model may still miss it."]
    if setup.basis == "families":
        said = ["Only keeping was measured: without text, nothing shows whether a note is found."]
        if policy.type not in FOR_FAMILIES:
            said.append(
                f"A real search also shows notes that are not needed. If {policy.name} counts "
                "those as used, as lru and lfu do, it will keep less."
            )
    if setup.basis == "text":
        log = setup.reading
        [(answer, tasks)] = Counter(a for answers in log.answers for a in answers).most_common(1)
        if tasks > len(log) / 2:
            said.append(
                f"{tasks / len(log):.0%} of tasks have the answer "
                f"'{shortened(log.names[answer])}', so hits come easily and say little. A finer "
                "--answer-column would say more."
            )
    if setup.world.get("infer_evidence"):
        said.append(
            "Where the needed note is inferred, the search's own misses go unseen, and "
            "shares come out a few points too high."
        )
    if setup.reads_questions:
        said.append(
            "No lost note is taught again here, so an agent that rewrites them does better."
        )
    if setup.pinned:
        said.append(f"Budgets include about {setup.pinned:,} tokens for the pinned notes.")
    if policy.component.build().most_contexts(2) > 1:
        said.append(
            f"{policy.name} may try several contexts for a task. AgentMemory shows only the first, "
            "so expect less of it there."
        )
    return [*said, "If your work changes, or keeps adding notes that it needs, ask again."]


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


def _dormancy(setup: Setup) -> str:
    if isinstance(dormancy := setup.world["dormancy"], str):
        number, unit = float(dormancy[:-1]), UNITS[dormancy[-1]][0]
        return f"{number:,g} {unit}{'' if number == 1 else 's'}"
    return counted(dormancy, "row" if setup.reads_questions else "task")


def _range(estimate: Estimate) -> str:
    mean, low, high = estimate
    return f"{mean:.1%}" + ("" if math.isnan(low) else f" (95% interval {low:.1%} to {high:.1%})")
