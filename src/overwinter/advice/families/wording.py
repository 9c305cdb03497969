"""The comparison and the decision, in words."""

import math

import numpy as np

from overwinter.advice.families.budgets import all_skills_tokens
from overwinter.advice.families.decision import Decision, Scores
from overwinter.advice.families.found import FoundSetup
from overwinter.advice.families.setup import FamilySetup
from overwinter.advice.plain import cut, paragraph, percent, points, shortened, table
from overwinter.report.quantities import counted
from overwinter.worlds.embedders import embedder_name

USABLE = "a skill that was learned before is needed"
_LARGEST_SHOWN, _RETURNING_SHOWN = 5, 3


def tell_found(setup: FoundSetup) -> str:
    sizes = np.bincount(setup.family)
    returning = np.bincount(setup.family[setup.returns.mask], minlength=len(sizes))
    returning[:_LARGEST_SHOWN] = 0
    rare = [n for n in np.argsort(-returning, kind="stable")[:_RETURNING_SHOWN] if returning[n]]
    lines = []
    for family in [*range(min(len(sizes), _LARGEST_SHOWN)), *rare]:
        lines.append(f"  {setup.names[family]}: {counted(sizes[family], 'task')}")
        lines += [f"      {cut(text)}" for text in setup.examples(family)]
    opening = paragraph(
        "The log has no families and no answers, so its texts were grouped by likeness",
        f"({embedder_name(setup.finder.embedder)}) into",
        f"{counted(len(sizes), 'family', 'families')}. Here are the largest, and then those that",
        "come back most often, each with its most and its least typical text:",
    )
    closing = paragraph(
        "All the advice below rests on these families, which no one has checked. Every task's",
        f"family is in {setup.path}. If they are not your kinds of work, correct a copy of that",
        "file, and ask for advice on it.",
    )
    return "\n\n".join([opening, "\n".join(lines), closing])


def tell_model(setup: FamilySetup) -> str:
    world, reading = setup.world, setup.reading
    real = "order and times" if reading.has_times else "order"
    families = "" if isinstance(setup, FoundSetup) else ", and each task's family"
    return "\n".join(
        [
            f"Real: the {real} of the work{families}.",
            paragraph(
                "Modelled: the skills, their retrieval, and success. No model is called, so no",
                f"figure is your agent's accuracy. A family has {counted(world.rules, 'skill')}",
                f"(--rules) of {world.skill_tokens:,} tokens (--skill-tokens), and a task needs",
                f"{world.needs} of them. Each task leaves an episode of {world.episode_tokens:,}",
                f"tokens (--episode-tokens). A context has {world.top_k:,} entries (--top-k). All",
                f"the skills together take up to {all_skills_tokens(reading.stream, world):,}",
                "tokens. Budgets scale with these sizes, so set them to your own.",
            ),
            paragraph(
                "Retention: of the skills that a family had learned and needs just after a return,",
                "the share that is in context. Active work: of all that a task needs, the share in",
                f"context when its family had {world.active_tasks} or more of the last",
                f"{world.active_window} tasks.",
            ),
        ]
    )


def tell_what_text_adds(setup: FamilySetup) -> str:
    if isinstance(setup, FoundSetup):
        return paragraph(
            "With what resolved each task, nothing would be found or modelled: hits would be",
            "counted. Give the log a column `answer`, or name one with --answer-column.",
        )
    return paragraph(
        "With each task's text, nothing would be modelled: your own texts would be searched, and",
        "hits counted. That can reverse which policy wins. Give the log the columns `text` and",
        "`answer`, or name them with --text-column and --answer-column.",
        "The family can be the answer.",
    )


def tell_scores(scores: Scores, target: float) -> str:
    """Retention by budget, and active work at the budget of the best policy."""
    ranking = scores.ranking(target)
    grid = scores.means.set_index(["policy", "budget"])
    budgets, best = sorted(scores.runs["budget"].unique()), ranking["budget"].iloc[0]

    def retention(policy: str, budget: int) -> str:
        star = "*" if grid["assured"][policy, budget] >= target else " "
        return percent(grid["retention"][policy, budget]) + star

    header = ["Retention at", *(f"{budget:,} " for budget in budgets), f"Active work at {best:,}"]
    rows = [
        [
            shortened(policy),
            *(retention(policy, budget) for budget in budgets),
            percent(grid["active"][policy, best]),
        ]
        for policy in ranking["policy"]
    ]
    how = ", with its whole 95% interval over the seeds" * (scores.runs["seed"].nunique() > 1)
    return f"{table(header, rows)}\n  Budgets are in tokens. * reaches {100 * target:g}%{how}."


def sentence(decision: Decision) -> str:
    target, (kept, low, high) = f"{100 * decision.target:g}%", map(percent, decision.retention)
    if decision.reached:
        return f"Take {decision.option}. Expect it to retain {low} to {high} of dormant skills."
    return (
        f"No policy reaches {target} retention within {decision.largest:,} tokens. The closest is "
        f"{decision.option}, at {kept}."
    )


def caveats(setup: FamilySetup) -> list[str]:
    tokens = setup.world.skill_tokens
    said = ["Success is modelled, so this is no forecast of an agent's accuracy."]
    if isinstance(setup, FoundSetup):
        said.append("It rests on families that were found from the text, and not checked.")
    if "skill_tokens" not in setup.given:
        said.append(
            f"The budget is for notes of {tokens} tokens (--skill-tokens), and grows in proportion "
            "if yours are longer."
        )
    return said


def tell_decision(decision: Decision) -> str:
    retention, target = decision.retention, f"{100 * decision.target:g}%"
    mean, low, high = map(percent, retention)
    spread = (
        f"With {counted(decision.returns, 'return')} to go by, the 95% interval for such work is "
        f"{low} to {high}."
    )
    if math.isnan(retention.mean):
        return "Decision: none. No returning family needed a skill that it had learned before."
    if decision.reached:
        verdict = f"Decision: {decision.option}."
        details = [
            f"It retains {mean} on this log, and so reaches {target}.",
            spread,
            f"At {decision.smaller:,} tokens none of the shortlist reaches it."
            if decision.smaller
            else "No smaller budget was tried: give --budget to try one.",
        ]
    else:
        verdict = (
            f"Decision: no policy reaches {target} retention within {decision.largest:,} tokens."
        )
        details = [
            f"The closest is {decision.option}, which retains {mean}.",
            spread,
            "That is too close to call."
            if retention.high >= decision.target
            else "Try a lower --target, a larger --budget or a larger --top-k.",
        ]
    return "\n".join(
        filter(None, [verdict, paragraph(*details), _baseline(decision), _cost(decision)])
    )


def _baseline(decision: Decision) -> str:
    best, retention, reaches = decision.baseline_best
    if best.policy == decision.option.policy:
        return ""
    return paragraph(
        f"The baseline, {best.policy}, retains {percent(decision.baseline.mean)} with that budget.",
        f"In the survey it reached the target with {best.budget:,} tokens."
        if reaches
        else f"Its best in the survey was {percent(retention)}, with {best.budget:,} tokens.",
    )


def _cost(decision: Decision) -> str:
    if decision.active is None:
        return "Cost to active work: unknown, since no family is ever active in this log."
    worst = min((each.mean for each in decision.against.values()), default=0)
    cost = f"{counted(-100 * worst, 'point')}" if round(100 * worst) < 0 else "none"
    comparisons = [f"{points(each)} against {rival}" for rival, each in decision.against.items()]
    (best_policy, best_budget), peak = decision.active_peak
    gentler = decision.gentler
    return paragraph(
        f"Cost to active work: {cost}, against the best policy for it at this budget.",
        f"Active work gets {percent(decision.active.mean)}"
        + (f": {' and '.join(comparisons)}." if comparisons else "."),
        f"The survey's best for active work, at any budget, was {percent(peak)}",
        f"({best_policy} with {best_budget:,} tokens).",
        f"To spare active work, take {gentler.policy} with {gentler.budget:,} tokens."
        if gentler
        else "",
    )
