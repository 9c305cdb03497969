"""From a log of families to a decision.

A survey runs every policy once at doubling budgets. A closer look then runs the best of them at
finer budgets, on fresh seeds, so that the decision does not rest on the luck that chose them.
"""

from functools import partial
from pathlib import Path

from overwinter.advice.checks import Check, Checker, summary, tell_checks
from overwinter.advice.conclusion import conclude, tell_agent_lines
from overwinter.advice.families import wording
from overwinter.advice.families.assumptions import assumptions
from overwinter.advice.families.budgets import Budgets, choose_budgets
from overwinter.advice.families.decision import Scores, decide, shortlist, widening_looks
from overwinter.advice.families.figure import draw_advice
from overwinter.advice.families.found import FoundSetup
from overwinter.advice.families.scale import METRICS, later_from, measured_returns, rescaled
from overwinter.advice.families.setup import FamilySetup
from overwinter.advice.families.silences import tell_silences, why_none_returns
from overwinter.advice.options import Option
from overwinter.advice.plain import paragraph, tell_notes
from overwinter.advice.record import Advice, Basis
from overwinter.advice.returns import LEAST_RETURNS
from overwinter.advice.studies import AdviceRequest, Grid, check_replaceable
from overwinter.report.quantities import counted
from overwinter.study.study import load_study

_SURVEY_SEED = 1000
_FRESH_SEEDS = {0: 5, 500: 3, 2000: 1}  # from so many returns on, over which luck evens out
_LONG_LOG, _SCREENED = 20_000, 10_000  # tasks
_FEW_POLICIES = 6
_SUCCESS = {
    "type": "metric",
    "title": "Modelled success, before rescaling",
    "x": "budget",
    "y": [METRICS["retention"], METRICS["active"]],
}


def advise(setup: FamilySetup, request: AdviceRequest) -> Advice:
    say, returns, target = request.say, setup.returns, request.target
    basis: Basis = "found families" if isinstance(setup, FoundSetup) else "families"
    advice = Advice(basis, len(returns.day), returns.count, returns.dormancy, target, setup.notes)
    say(tell_notes(setup.notes))
    if isinstance(setup, FoundSetup):
        say(wording.tell_found(setup))
    say(tell_silences(setup))
    measured = measured_returns(setup, _SURVEY_SEED)
    if len(measured) < LEAST_RETURNS:
        missing = why_none_returns(setup) or returns.what_is_missing(len(measured), wording.USABLE)
        say(paragraph(advice.lacks(missing)))
        say(wording.tell_what_text_adds(setup))
        return advice
    say(wording.tell_model(setup))

    path = Path(f"{setup.name}-advice.yaml")
    check_replaceable(path)
    ladder = choose_budgets(setup.reading.stream, setup.world, request.budgets)
    survey = _survey(setup, request, ladder)
    count = min(n for least, n in _FRESH_SEEDS.items() if returns.count >= least)
    seeds = range(_SURVEY_SEED + 1, _SURVEY_SEED + 1 + count)
    closer = _closer_look(setup, request, path, survey, ladder, seeds)

    decision = decide(survey, closer, target, request.candidates.baseline, len(measured))
    option = decision.option
    advice.sentence, advice.caveats = wording.sentence(decision), wording.caveats(setup)
    advice.measures = closer.measures(option, len(measured))
    advice.baseline = option._replace(policy=request.candidates.baseline)
    advice.baseline_measures = closer.measures(advice.baseline, len(measured))
    say(wording.tell_decision(decision))
    if decision.reached:
        advice.decision = option
        later = int((measured >= later_from(setup)).sum())
        advice.checks = _checks(setup, request, closer, option, later)
        say(tell_checks(advice.checks, {"retention": "Retention"}))
        policy = request.candidates.by_name[option.policy]
        say(tell_agent_lines(advice, policy, option.budget, {"top_k": setup.world.top_k}))
        say(paragraph(*advice.caveats))
        advice.caveats.append(summary(advice.checks))
    else:
        advice.closest = option
    say(wording.tell_what_text_adds(setup))
    draw = partial(draw_advice, survey, closer, decision)
    say(conclude(advice, request, load_study(path), closer.runs, option, draw))
    return advice


def _survey(setup: FamilySetup, request: AdviceRequest, ladder: Budgets) -> Scores:
    path, policies = Path(f"{setup.name}-survey.yaml"), list(request.candidates.by_name)
    check_replaceable(path)
    if len(setup.reading.stream) > _LONG_LOG and len(policies) > _FEW_POLICIES:
        policies = _screened(setup.latest(_SCREENED), request)
    request.say(
        f"Survey: {counted(len(policies), 'policy', 'policies')} at "
        f"{counted(len(ladder.survey), 'budget')}, on one seed ({path})."
    )
    question = f"Which policies keep the dormant skills of {setup.path.name}?"
    grid = Grid(setup, policies, ladder.survey, [_SURVEY_SEED])
    survey = Scores(rescaled(request.studies.in_full(path, question, grid), setup))
    request.say(wording.tell_scores(survey, request.target))
    return survey


def _screened(latest: FamilySetup, request: AdviceRequest) -> list[str]:
    """The policies that are worth running on all of a long log."""
    request.say(
        f"The log is long, so all policies first run on its latest {_SCREENED:,} tasks, and only "
        "the best go on."
    )
    budgets = choose_budgets(latest.reading.stream, latest.world, request.budgets).survey
    # Every other budget tells the policies apart as well.
    grid = Grid(latest, list(request.candidates.by_name), budgets[::-2][::-1], [_SURVEY_SEED])
    tables = request.studies.aside({"latest": grid})["latest"]
    return shortlist(
        Scores(rescaled(tables, latest)), request.target, request.candidates.always_compared
    )[0]


def _closer_look(
    setup: FamilySetup,
    request: AdviceRequest,
    path: Path,
    survey: Scores,
    ladder: Budgets,
    seeds: range,
) -> Scores:
    request.say(f"Closer look: a shortlist on {counted(len(seeds), 'fresh seed')} ({path}).")
    question = f"What is the smallest budget that keeps the dormant skills of {setup.path.name}?"
    for policies, budgets in widening_looks(
        survey, request.target, ladder, request.candidates.always_compared
    ):
        grid = Grid(setup, policies, budgets, seeds, {"success": _SUCCESS})
        closer = Scores(rescaled(request.studies.in_full(path, question, grid), setup))
        if closer.reaches(request.target):
            break
    request.say(wording.tell_scores(closer, request.target))
    return closer


def _checks(
    setup: FamilySetup, request: AdviceRequest, closer: Scores, option: Option, later_returns: int
) -> list[Check]:
    checker = Checker(option, request.target)
    is_long = len(setup.reading.stream) > _LONG_LOG
    others = [] if is_long else closer.ranking(request.target)["policy"].iloc[:3].tolist()
    seeds = sorted(closer.runs["seed"].unique().tolist())[:3]
    changed = list(assumptions(setup, request.candidates.by_name[option.policy]))
    setups = {each.name: each.setup for each in changed if isinstance(each.setup, FamilySetup)}
    return [
        checker.later(Scores(closer.runs.assign(retention=closer.runs["later"])), later_returns),
        *checker.assumptions(
            changed,
            request.studies,
            Grid(setup, others, checker.larger_budgets(request.budgets), seeds),
            lambda each, tables: Scores(rescaled(tables, setups[each.name])),
        ),
    ]
