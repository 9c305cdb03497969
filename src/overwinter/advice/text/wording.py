"""The log, the measured hits and the decision, in words."""

import math

from overwinter.advice.decision import BASELINE, Estimate, Option
from overwinter.advice.plain import counted, paragraph, shortened, table
from overwinter.advice.text.hits import YARDSTICK, Hits
from overwinter.advice.text.setup import TextSetup
from overwinter.advice.wording import FEW_RETURNS, percent, points
from overwinter.memory.policy import REQUIREMENTS
from overwinter.streams.stream import name_day
from overwinter.worlds.cases.script import silences
from overwinter.worlds.embedders import embedder_name

_FEEDBACK = {
    "notes": "which of the shown notes helped",
    "outcome": "whether a task went well, and not which note helped",
    "none": "nothing of how a task went",
}
_TITLES = {"overall": "Hits on all tasks", "post_reactivation": "Hits on returns"}


def tell_log(setup: TextSetup) -> str:
    log, dormancy = setup.reading, int(setup.world.dormancy)
    silence = silences(log)
    size = f"The log has {counted(len(log), 'task')} with {counted(len(log.names), 'answer')}"
    if log.start is not None:
        size += f", from {name_day(0, log.start)} to {name_day(log.day[-1], log.start)}"
    new, returns = int((silence < 0).sum()), int((silence > dormancy).sum())
    return paragraph(
        f"{size}. In {counted(new, 'task')} ({new / len(log):.0%}) the answer is new, and no "
        f"memory could have it. {counted(returns, 'task is a return', 'tasks are returns')}: the "
        f"answer was last needed over {dormancy:,} tasks before (--dormancy).",
        "No answer is ever needed twice, so there is nothing to remember. Check --answer-column."
        * (new == len(log)),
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


def tell_hits(hits: Hits, metric: str, shown: list[str], target: float) -> str:
    def cell(option: Option) -> str:
        mean, low, high = hits.rate(metric, option)
        reach = "" if math.isnan(low) else f" +-{100 * max(mean - low, high - mean):.1f}"
        is_starred = metric == "overall" and option.policy != YARDSTICK
        star = "*" if is_starred and hits.reaches(option, target) else " "
        return f"{100 * mean:.1f}{reach}{star}"

    header = [f"{_TITLES[metric]}, %", *(f"{budget:,} " for budget in hits.budgets)]
    rows = [
        [shortened(policy), *(cell(Option(policy, budget)) for budget in hits.budgets)]
        for policy in shown
    ]
    rows.append([f"{YARDSTICK} (no budget)", *[cell(hits.yardstick)] * len(hits.budgets)])
    key = (
        f"\n  Budgets are in tokens. +- is a 95% interval over {hits.stretches} stretches of time."
        f"\n  * has {100 * target:g}% of unlimited memory's hits, with its whole interval."
    )
    return table(header, rows) + key * (metric == "overall")


def tell_left_out(hits: Hits, shown: list[str], runs_csv: object) -> str:
    several = [p for p in hits.policies if not hits.makes_one_call(Option(p, hits.budgets[0]))]
    others = len(hits.policies) - len(shown)
    return paragraph(
        f"{counted(others, 'more policy is', 'more policies are')} in {runs_csv}." * bool(others),
        f"{', '.join(several)}: not advised, as several contexts are tried for one task."
        * bool(several),
    )


def tell_decision(
    hits: Hits, option: Option, target: float, lacking: list[str], returns: int
) -> str:
    policy, budget = option
    share, goal = hits.of_unlimited(option), f"{100 * target:g}% of unlimited memory's hits"
    if math.isnan(share.mean):
        return "Decision: none. Even unlimited memory never finds a right note in this log."
    room = hits.value("peak_tokens", hits.yardstick)
    if hits.reaches(option, target):
        verdict = f"Decision: {policy} with {budget:,} tokens."
        smaller = [each for each in hits.budgets if each < budget]
        after = (
            f"At {smaller[-1]:,} tokens no policy surely has {goal}."
            if smaller
            else "No smaller budget was tried: give --budget to try one."
        )
    else:
        verdict = (
            f"Decision: no policy surely has {goal} within {hits.budgets[-1]:,} tokens. The "
            f"closest is {policy} with {budget:,}."
        )
        after = "Try a lower --target, or a larger --budget."
        if hits.budgets[-1] >= room:
            after = "All notes fit, so the log is too short to tell, or the gap is in finding them."
    needs = " or ".join(REQUIREMENTS.get(name, name) for name in lacking)
    details = paragraph(
        f"It hits {_rate(hits.rate('overall', option))} of tasks. That is {_share(share)} of what",
        f"unlimited memory hits with {room:,.0f} tokens.",
        after,
        f"It was measured without {needs}, which it is built on." * bool(lacking),
    )
    comparisons = [_against(hits, "overall", option)]
    if returns:
        caution = f" Caution: only {counted(returns, 'return')}." * (returns < FEW_RETURNS)
        comparisons.append(_against(hits, "post_reactivation", option) + caution)
    luck = "It was picked as the best on this one log, so expect a little less on later work."
    return "\n".join([paragraph(verdict), details, *map(paragraph, [*comparisons, luck])])


def _against(hits: Hits, metric: str, option: Option) -> str:
    rivals = {"unlimited memory": hits.yardstick, BASELINE: Option(BASELINE, option.budget)}
    leads = [
        f"{points(hits.lead(metric, option, rival))} against {name}"
        for name, rival in rivals.items()
        if rival != option
    ]
    return f"{_TITLES[metric]}: {hits.rate(metric, option).mean:.1%}, {' and '.join(leads)}."


def _rate(estimate: Estimate) -> str:
    mean, low, high = estimate
    return f"{mean:.1%}" + ("" if math.isnan(low) else f" (95% interval {low:.1%} to {high:.1%})")


def _share(estimate: Estimate) -> str:
    """A bounded memory can beat an unlimited one, so this may pass 100%."""
    mean, low, high = (percent(value, most=math.inf) for value in estimate)
    return mean + ("" if math.isnan(estimate.low) else f" ({low} to {high})")
