"""The comparison and the decision, in words."""

import math

from overwinter.advice.budgets import all_skills_tokens
from overwinter.advice.decision import Decision, Estimate, Scores
from overwinter.advice.plain import counted, paragraph, shortened, table
from overwinter.advice.setup import Setup
from overwinter.advice.silences import find_silences

FEW_RETURNS = 20


def percent(share: float, most: float = 1) -> str:
    """Rounded down, so that a near miss never reads as the target. An interval may overshoot."""
    return "-" if math.isnan(share) else f"{int(100 * min(max(share, 0), most) + 1e-9)}%"


def tell_model(setup: Setup) -> str:
    world, reading = setup.world, setup.reading
    real = "order and times" if reading.has_times else "order"
    return "\n".join(
        [
            f"Real: the {real} of the work, and each task's family.",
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


def tell_what_text_adds() -> str:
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
    how = ", with its whole 95% interval" * (scores.runs["seed"].nunique() > 1)
    return f"{table(header, rows)}\n  Budgets are in tokens. * reaches {100 * target:g}%{how}."


def tell_decision(decision: Decision, setup: Setup) -> str:
    policy, budget = decision.option
    retention, target = decision.retention, f"{100 * decision.target:g}%"
    mean, low, high = map(percent, retention)
    kept = f"{mean} (95% interval {low} to {high})"
    if math.isnan(retention.mean):
        return "Decision: none. No returning family needed a skill that it had learned before."
    if decision.reached:
        verdict = f"Decision: {policy} with {budget:,} tokens."
        below = (
            f"At {decision.smaller:,} tokens none of the shortlist does."
            if decision.smaller
            else ""
        )
        details = [
            f"It retains {kept}, and so reaches {target}.",
            below or "No smaller budget was tried: give --budget to try one.",
        ]
    else:
        verdict = (
            f"Decision: no policy reaches {target} retention within {decision.largest:,} tokens."
        )
        details = [
            f"The closest is {policy} with {budget:,} tokens, which retains {kept}.",
            "That is too close to call."
            if retention.high >= decision.target
            else "Try a lower --target, a larger --budget or a larger --top-k.",
        ]
    returns = len(find_silences(setup.reading.stream).longer_than(int(setup.world.dormancy)))
    caution = f"Caution: this rests on only {counted(returns, 'return')}." * (returns < FEW_RETURNS)
    return "\n".join([verdict, paragraph(*details, caution), _cost(decision)])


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


def points(difference: Estimate) -> str:
    mean, low, high = (100 * value for value in difference)
    return f"{mean:+z.1f} points" + f" ({low:+z.1f} to {high:+z.1f})" * (not math.isnan(low))
