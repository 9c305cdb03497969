"""From a case log to a decision.

A survey runs every policy at a few budgets. The best of them then run at doubling budgets.
"""

from functools import partial
from pathlib import Path

from overwinter.advice.candidates import LRU
from overwinter.advice.checks import Assumption, Check, Checker, summary, tell_checks
from overwinter.advice.conclusion import conclude, tell_agent_lines
from overwinter.advice.options import Option
from overwinter.advice.plain import paragraph, tell_notes
from overwinter.advice.record import Advice
from overwinter.advice.returns import LEAST_LATER
from overwinter.advice.studies import AdviceRequest, Grid, Tables, check_replaceable
from overwinter.advice.text import wording
from overwinter.advice.text.assumptions import assumptions
from overwinter.advice.text.figure import draw_hits
from overwinter.advice.text.hits import YARDSTICK, Hits
from overwinter.advice.text.setup import TextSetup
from overwinter.layout import Layout
from overwinter.models.embedding import estimate_tokens
from overwinter.report.quantities import counted
from overwinter.study.study import load_study
from overwinter.tables.cases import CaseLog

_SEEDS = [1000]  # it matters only to a policy that draws
_SMALLEST_BUDGET, _AMPLE = 75, 10**12
_SHORTLIST, _SURVEYED_BUDGETS, _FIRST_BUDGETS = 5, 4, 6
# In tasks. Unlimited memory compares each task with all before it, so time grows as the square.
_MOST_REPLAYED, _MOST_SURVEYED = 20_000, 5_000
_SHARES = {"overall": "All tasks", "post_reactivation": "Returns"}


def advise(setup: TextSetup, request: AdviceRequest) -> Advice:
    say, target, notes = request.say, request.target, []
    if "last" not in setup.given and len(setup.reading) > _MOST_REPLAYED:
        setup = setup.changed(last=_MOST_REPLAYED)
        notes.append("to replay more, give --last. The time grows as the square of the tasks.")
    returns, notes = setup.returns, [*setup.notes, *notes]
    advice = Advice("text", len(returns.day), returns.count, returns.dormancy, target, notes)
    say(tell_notes(notes))
    say(wording.tell_log(setup))
    if (returns.silence < 0).all():
        say(paragraph(advice.lacks(wording.NOTHING_REPEATS)))
        return advice
    say(wording.tell_agent(setup))

    path = Path(f"{setup.name}-advice.yaml")
    check_replaceable(path)
    hits = _closer_look(setup, request, path)
    option, study = hits.decide(target), load_study(path)
    say(wording.tell_hits(hits, "overall", option, target))
    if returns.count:
        say(wording.tell_hits(hits, "post_reactivation", option, target))
    advice.baseline = option._replace(policy=request.candidates.baseline)
    advice.measures, advice.baseline_measures = map(hits.measures, (option, advice.baseline))
    advice.sentence = wording.sentence(hits, option, target)
    advice.caveats = wording.caveats(setup, study.runs_without.get(option.policy, []))
    advice.closest = option
    if not hits.value("overall", hits.yardstick):
        say(paragraph(advice.lacks(wording.NOTHING_FOUND)))
    elif not hits.counts_returns:
        say(paragraph(advice.lacks(returns.what_is_missing(hits.found_returns, wording.USABLE))))
        say(wording.tell_without_returns(hits, option, target))
    else:
        say(wording.tell_decision(hits, option, target, request.candidates.baseline))
        say(_present_rule_with_room(setup, request, hits))
        if hits.reaches(option, target):
            _confirm(advice, setup, request, hits, option)
    say(paragraph(*advice.caveats))
    advice.caveats += [summary(advice.checks)] * bool(advice.checks)
    draw = partial(draw_hits, hits, option, target, advice)
    say(conclude(advice, request, study, hits.runs, option, draw))
    return advice


def _confirm(
    advice: Advice, setup: TextSetup, request: AdviceRequest, hits: Hits, option: Option
) -> None:
    advice.decision, advice.closest = option, None
    advice.checks = _checks(setup, request, hits, option)
    request.say(tell_checks(advice.checks, _SHARES, "These are shares of unlimited memory's hits."))
    policy = request.candidates.by_name[option.policy]
    request.say(
        tell_agent_lines(advice, policy, option.budget + setup.pinned, setup.agent_settings)
    )


def _present_rule_with_room(setup: TextSetup, request: AdviceRequest, hits: Hits) -> str:
    """A rule such as an expiry may be all that bounds the user's memory today."""
    option = Option(request.candidates.baseline, _AMPLE)
    if option.policy == LRU:
        return ""
    grid = Grid(setup, [option.policy], [option.budget], _SEEDS)
    alone = hits.with_yardstick_for(request.studies.aside({"baseline": grid})["baseline"])
    return wording.tell_with_room(alone, option)


def _closer_look(setup: TextSetup, request: AdviceRequest, path: Path) -> Hits:
    """Larger budgets are slow, so each is tried only if the last fell short."""
    ladder = sorted(set(request.budgets)) or _doubling(setup.reading)
    policies, low, high = (
        list(request.candidates.by_name),
        0,
        len(request.budgets) or _FIRST_BUDGETS,
    )
    if len(policies) > _SHORTLIST:
        survey = _survey(setup, request)
        policies = survey.shortlist(request.target, request.candidates.always_compared)
        if not request.budgets:
            least = survey.everyday.decide(request.target).budget
            most = survey.decide(request.target).budget
            low = sum(4 * budget < min(least, most) for budget in ladder)
            high = max(sum(budget <= max(least, most) for budget in ladder), low + 3)
    request.say(f"Replaying {counted(len(policies), 'policy', 'policies')} on the log ({path}).")
    question = f"Which policy and budget find the most right answers in {setup.path.name}?"
    for top in range(min(high, len(ladder)), len(ladder) + 1):
        grid = Grid(setup, [*policies, YARDSTICK], ladder[low:top], _SEEDS)
        hits = Hits(*request.studies.in_full(path, question, grid))
        if hits.reaches(hits.decide(request.target), request.target):
            break
    return hits


def _survey(setup: TextSetup, request: AdviceRequest) -> Hits:
    is_long = len(setup.reading) > _MOST_SURVEYED
    part = setup.latest(_MOST_SURVEYED) if is_long else setup
    budgets = sorted(set(request.budgets)) or _doubling(part.reading)[::2][-_SURVEYED_BUDGETS:]
    policies, path = list(request.candidates.by_name), Path(f"{setup.name}-survey.yaml")
    request.say(
        paragraph(
            f"Survey: {counted(len(policies), 'policy', 'policies')} at",
            counted(len(budgets), "budget") + f", on the latest {_MOST_SURVEYED:,} tasks" * is_long,
            f"({path}). Their hits will be in {Layout().of(path.stem).runs_csv}.",
        )
    )
    question = f"Which policies find the right answers in {setup.path.name}?"
    grid = Grid(part, [*policies, YARDSTICK], budgets, _SEEDS)
    return Hits(*request.studies.in_full(path, question, grid))


def _checks(setup: TextSetup, request: AdviceRequest, hits: Hits, option: Option) -> list[Check]:
    checker, returns = Checker(option, request.target), setup.returns

    def own_yardstick(assumption: Assumption) -> list[str]:
        """Where only the agent's habits change, the hits to match stay the same."""
        return [YARDSTICK] * (assumption.name in ("top_k", "dormancy"))

    def judge(assumption: Assumption, tables: Tables) -> Hits:
        has_own = own_yardstick(assumption)
        return Hits(*tables, LEAST_LATER) if has_own else hits.with_yardstick_for(tables)

    changed = list(assumptions(setup, request.candidates.by_name[option.policy]))
    others = list(dict.fromkeys([option.policy, *hits.policies[:2]]))
    grid = Grid(setup, others, checker.larger_budgets(request.budgets), _SEEDS)
    return [
        checker.later(hits.after(returns.later_from), returns.mask[returns.later_from :].sum()),
        *checker.assumptions(changed, request.studies, grid, judge, own_yardstick),
    ]


def _doubling(log: CaseLog) -> list[int]:
    """Up to room for all the notes, in the same steps for every log."""
    whole = sum(estimate_tokens(f"{text} {log.answer_text(t)}") for t, text in enumerate(log.texts))
    return [_SMALLEST_BUDGET << n for n in range((whole // _SMALLEST_BUDGET).bit_length() + 1)]
