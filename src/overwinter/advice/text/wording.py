"""The log, the measured hits and the decision, in words."""

import math
from collections import Counter

from overwinter.advice.options import Estimate, Option
from overwinter.advice.plain import paragraph, percent, points, shortened, table
from overwinter.advice.text.hits import YARDSTICK, Hits
from overwinter.advice.text.setup import TextSetup
from overwinter.memory.policy import REQUIREMENTS
from overwinter.report.quantities import counted
from overwinter.streams.stream import name_day
from overwinter.worlds.embedders import embedder_name

NOTHING_REPEATS = (
    "No answer is ever needed twice, so there is nothing to remember. Check --answer-column."
)
NOTHING_FOUND = "Even unlimited memory never finds a right note in this log."
USABLE = "unlimited memory finds the answer"
_FEEDBACK = {
    "notes": "which of the shown notes helped",
    "outcome": "whether a task went well, and not which note helped",
    "none": "nothing of how a task went",
}
_TITLES = {"overall": "Hits on all tasks", "post_reactivation": "Hits on returns"}
_COLUMNS = 6


def tell_log(setup: TextSetup) -> str:
    log, returns = setup.reading, setup.returns
    size = f"The log has {counted(len(log), 'task')} with {counted(len(log.names), 'answer')}"
    if log.start is not None:
        size += f", from {name_day(0, log.start)} to {name_day(log.day[-1], log.start)}"
    new = int((returns.silence < 0).sum())
    return paragraph(
        f"{size}. In {counted(new, 'task')} ({new / len(log):.0%}) the answer is new, and no",
        f"memory could have it. {counted(returns.count, 'task is a return', 'tasks are returns')}:",
        f"the answer was last needed over {returns.threshold} before (--dormancy).",
    )


def tell_agent(setup: TextSetup) -> str:
    world = setup.world
    kinds = "a note after a miss is a skill, and after a hit an episode"
    return paragraph(
        f"Measured, with nothing modelled: each task's text finds {counted(world.top_k, 'note')}",
        f"(--top-k) by {embedder_name(world.embedder)} (--embedder), and the task is a hit if one",
        "has its answer. It then leaves a note of its text and answer.",
        f"The agent learns {_FEEDBACK[world.feedback]} (--feedback);",
        f"{kinds if world.has_kinds else 'all notes are of one kind'} (--kinds, --no-kinds); and",
        f"keys are {world.keys} (--keys). These decide which policy wins, so set them to your own.",
    )


def tell_hits(hits: Hits, metric: str, choice: Option, target: float) -> str:
    def cell(option: Option) -> str:
        mean, low, high = hits.rate(metric, option)
        reach = "" if math.isnan(low) else f" +-{100 * max(mean - low, high - mean):.1f}"
        is_judged = option.policy != YARDSTICK and (metric == "overall" or hits.counts_returns)
        star = "*" if is_judged and hits.reaches(option, target) else " "
        return f"{100 * mean:.1f}{reach}{star}"

    end = max(hits.budgets.index(choice.budget) + 2, _COLUMNS)
    budgets = hits.budgets[:end][-_COLUMNS:]
    header = [f"{_TITLES[metric]}, %", *(f"{budget:,} " for budget in budgets)]
    rows = [
        [shortened(policy), *(cell(Option(policy, budget)) for budget in budgets)]
        for policy in hits.policies
    ]
    rows.append([f"{YARDSTICK} (no budget)", *[cell(hits.yardstick)] * len(budgets)])
    several = [p for p in hits.policies if not hits.makes_one_call(Option(p, budgets[0]))]
    key = [
        f"Budgets are in tokens. +- is a 95% interval over {hits.stretches} stretches of time.",
        f"* surely has {_goal(target)}" + ", and has it on returns" * hits.counts_returns + ".",
        *(f"{policy} is not advised, as it tries several contexts a task." for policy in several),
    ]
    return "\n  ".join([table(header, rows), *key * (metric == "overall")])


def sentence(hits: Hits, option: Option, target: float) -> str:
    every, returns = (percent(share, math.inf) for share in hits.shares(option).values())
    has = f"has {every} of unlimited memory's hits on this log, and {returns} on returns"
    if hits.reaches(option, target):
        return f"Take {option}, which {has}."
    return f"No policy surely has {_goal(target)}. The closest is {option}, which {has}."


def caveats(setup: TextSetup, lacking: list[str]) -> list[str]:
    log = setup.reading
    [(answer, tasks)] = Counter(each for answers in log.answers for each in answers).most_common(1)
    said = ["A hit is a right note in context, and a model may still miss it."]
    if tasks > len(log) / 2:
        said.append(
            f"{tasks / len(log):.0%} of tasks have the answer '{shortened(log.names[answer])}', so "
            "hits come easily and say little. A finer --answer-column would say more."
        )
    if setup.pinned:
        said.append(f"The lines' budget includes {setup.pinned:,} tokens for the pinned notes.")
    if lacking:
        needs = " or ".join(REQUIREMENTS.get(name, name) for name in lacking)
        said.append(f"The policy was measured without {needs}, which it is built on.")
    return [*said, "The best on one log was picked, so expect a little less on later work."]


def tell_without_returns(hits: Hits, option: Option, target: float) -> str:
    how = "is enough for" if hits.reaches(option, target) else "comes closest to"
    return paragraph(
        f"For everyday work alone, {option} {how} {_goal(target)}.",
        "That says nothing of rare work.",
    )


def tell_decision(hits: Hits, option: Option, target: float, baseline: str) -> str:
    room, goal = hits.value("peak_tokens", hits.yardstick), _goal(target)
    if hits.reaches(option, target):
        verdict = f"Decision: {option}."
        smaller = [each for each in hits.budgets if each < option.budget]
        after = (
            f"At {smaller[-1]:,} tokens none of these surely has {100 * target:g}% of both."
            if smaller
            else "No smaller budget was tried: give --budget to try one."
        )
    else:
        verdict = (
            f"Decision: no policy surely has {goal}, also on returns, within "
            f"{hits.budgets[-1]:,} tokens. The closest is {option}."
        )
        after = "Try a lower --target, or a larger --budget."
        if hits.budgets[-1] >= room:
            after = "All notes fit, so the log is too short to tell, or the gap is in finding them."
    details = paragraph(
        f"It hits {_rate(hits.rate('overall', option))} of tasks. That is",
        f"{_share(hits.of_unlimited(option))} of what unlimited memory hits with {room:,.0f}",
        f"tokens, and on returns {_share(hits.of_unlimited(option, 'post_reactivation'))}.",
        after,
    )
    comparisons = [_against(hits, metric, option, baseline) for metric in _TITLES]
    more = [_baseline(hits, option, target, baseline), _cheaper(hits, option, target)]
    return "\n".join(
        [paragraph(verdict), details, *map(paragraph, filter(None, comparisons + more))]
    )


def tell_with_room(hits: Hits, option: Option) -> str:
    every, returns = (hits.rate(metric, option).mean for metric in _TITLES)
    return paragraph(
        f"With no budget, {option.policy} takes up to {hits.value('peak_tokens', option):,.0f}",
        f"tokens, and hits {every:.1%} of tasks and {returns:.1%} of returns.",
    )


def _baseline(hits: Hits, option: Option, target: float, baseline: str) -> str:
    if baseline == option.policy:
        return ""
    enough = [each for each in hits.budgets if hits.reaches(Option(baseline, each), target)]
    if enough:
        return f"The baseline, {baseline}, reaches the target with {enough[0]:,} tokens."
    return f"The baseline, {baseline}, does not reach it within {hits.budgets[-1]:,} tokens."


def _cheaper(hits: Hits, option: Option, target: float) -> str:
    everyday = hits.everyday
    cheaper = everyday.decide(target)
    if cheaper.budget >= option.budget or not everyday.reaches(cheaper, target):
        return ""
    share = percent(hits.shares(cheaper)["post_reactivation"])
    return f"If rare work does not matter, {cheaper} will do. On returns it has {share}."


def _against(hits: Hits, metric: str, option: Option, baseline: str) -> str:
    rivals = {"unlimited memory": hits.yardstick, baseline: Option(baseline, option.budget)}
    leads = [
        f"{points(hits.lead(metric, option, rival))} against {name}"
        for name, rival in rivals.items()
        if rival != option
    ]
    return f"{_TITLES[metric]}: {hits.rate(metric, option).mean:.1%}, {' and '.join(leads)}."


def _goal(target: float) -> str:
    return f"{100 * target:g}% of unlimited memory's hits"


def _rate(estimate: Estimate) -> str:
    mean, low, high = estimate
    return f"{mean:.1%}" + ("" if math.isnan(low) else f" (95% interval {low:.1%} to {high:.1%})")


def _share(estimate: Estimate) -> str:
    """A bounded memory can beat an unlimited one, so this may pass 100%."""
    mean, low, high = (percent(value, most=math.inf) for value in estimate)
    return mean + ("" if math.isnan(estimate.low) else f" ({low} to {high})")
