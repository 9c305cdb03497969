"""From a log to a decision.

The log is replayed with no budget, which gives the hits to keep. A survey then runs every candidate
at a few budgets, and the best run at the budgets around the smallest that is enough.
"""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd

from overwinter.advice import about_decision, about_replay, lines
from overwinter.advice.candidates import (
    FOR_FAMILIES,
    USUAL,
    Candidates,
    candidates_from,
    read_candidate,
)
from overwinter.advice.decision import LEAST_RETURNS, Judge
from overwinter.advice.figure import draw_hits
from overwinter.advice.hits import ALL, RETURNS, YARDSTICK, Hits
from overwinter.advice.plain import paragraph, tell_notes
from overwinter.advice.record import Advice
from overwinter.advice.setup import Setup
from overwinter.advice.studies import Grid, Run, measure
from overwinter.files import write_atomically
from overwinter.layout import Layout
from overwinter.live.settings import UNBOUNDED
from overwinter.pipeline.steps import publish
from overwinter.report.data import StudyData
from overwinter.report.figures import save_figure
from overwinter.study.study import load_study

_MOST_REPLAYED = {"text": 20_000, "families": 100_000}  # rows, unless the user sets `last`
_MOST_SURVEYED = 5_000  # rows
_SMALLEST_BUDGET, _SURVEYED_BUDGETS = 75, 4
_WORTH_A_BOUND = 0.75  # of the tokens that the notes take with no budget


@dataclass(frozen=True)
class Request:
    """What the user asks of `advise`, beside the log."""

    target: float
    policies: Sequence[str]
    budgets: Sequence[int]  # empty if they are to follow from the log
    run: Run
    say: Callable[[str], None]  # is given the report a part at a time, as each is known


def advise(setup: Setup, request: Request) -> Advice:
    say, usual, more = request.say, FOR_FAMILIES if setup.basis == "families" else USUAL, []
    candidates = candidates_from(request.policies, setup.own.get("policy"), usual)
    if "last" not in setup.given and setup.rows > _MOST_REPLAYED.get(setup.basis, setup.rows):
        setup, more = setup.changed(last=_MOST_REPLAYED[setup.basis]), ["--last replays more."]
    setup.check_dormancy()
    Grid(setup, "advice", [], []).check_replaceable()
    notes = [*setup.notes, *more]
    advice = Advice(setup.basis, setup.rows, 0, setup.world["dormancy"], request.target, notes)
    say(tell_notes(notes))
    say(about_replay.tell_log(setup))
    if not setup.reads_questions and not _repeats(setup):
        return _lacking(advice, about_replay.NOTHING_REPEATS, request)
    say(about_replay.tell_agent(setup))

    setups = {"advice": setup, "survey": setup.part(_MOST_SURVEYED)}
    if "feedback" not in setup.given and setup.world["feedback"] != "none":
        setups["unreported"] = setup.changed(feedback="none")
    unbounded, present = _without_a_budget(setups, candidates, request.run)
    advice.returns = unbounded["advice"].tasks(RETURNS)
    if setup.reads_questions:
        advice.tasks = unbounded["advice"].tasks(ALL)
    if not unbounded["advice"].found(ALL):
        return _lacking(advice, about_replay.NOTHING_FOUND, request)
    say(about_replay.tell_unbounded(setup, unbounded["advice"]))

    judge = _compare(setups, unbounded, candidates, request)
    _decide(advice, setup, judge, candidates, present, request)
    say(_publish(advice, setup, judge, request.run))
    return advice


def _repeats(setup: Setup) -> bool:
    needs = sum(map(len, setup.reading.answers)) if setup.basis == "text" else setup.rows
    return needs > len(setup.reading.names)


def _lacking(advice: Advice, missing: str, request: Request) -> Advice:
    advice.missing, advice.sentence = missing, f"No decision. {missing}"
    request.say(paragraph(advice.sentence))
    return advice


def _without_a_budget(
    setups: dict[str, Setup], candidates: Candidates, run: Run
) -> tuple[dict[str, Hits], Hits | None]:
    """The yardstick of each setup, and the hits of the agent as it runs today, if that is known."""
    setup, unlimited = setups["advice"], [read_candidate(YARDSTICK.policy)]
    grids = [
        Grid(each, f"{name}-unbounded", unlimited, [UNBOUNDED]) for name, each in setups.items()
    ]
    baseline, own = candidates.by_name[candidates.baseline], setup.own
    if candidates.is_present_rule:  # which may have no budget, as with an expiry
        # The search infers the evidence, so an arm with another would be scored on other tasks.
        kept = ["merge"] if "search" in setup.given else ["merge", "search"]
        world = {name: own[name] for name in kept if own.get("policy")}
        grids.append(Grid(setup, "present", [baseline], [own.get("budget") or UNBOUNDED], world))
    tables = measure(run, grids)
    hits = {name: Hits(*tables[f"{name}-unbounded"], setup.searches_archive) for name in setups}
    return hits, hits["advice"].beside(tables["present"]) if "present" in tables else None


def _compare(
    setups: dict[str, Setup], unbounded: dict[str, Hits], candidates: Candidates, request: Request
) -> Judge:
    """A budget costs a replay of the whole log, so more are tried only while the answer may lie
    beyond those so far."""
    setup, whole = setups["advice"], unbounded["advice"]
    ladder = sorted(set(request.budgets)) or _ladder(setup, whole.peak)
    names, from_top = _survey(setups["survey"], unbounded["survey"], candidates, request)
    policies = [candidates.by_name[name] for name in names]
    high = max(len(ladder) - from_top, min(3, len(ladder)))
    low = 0 if request.budgets else max(high - 3, 0)
    dormancy = setup.world["dormancy"]
    long_silence = None if "dormancy" in setup.given else 3 * dormancy
    request.say(paragraph(f"Replaying {', '.join(names)} ({setup.name}-advice.yaml)."))
    unreported, has_returns = unbounded.get("unreported"), whole.found(RETURNS) >= LEAST_RETURNS
    while True:
        hits = _beside(whole, Grid(setup, "advice", policies, ladder[low:high]), request.run)
        judge = Judge(hits, request.target, unreported, long_silence, has_returns)
        # Only an option that would be chosen is worth a second replay, without reports.
        while unreported and (choice := judge.choice) not in unreported.options:
            policy = candidates.by_name[choice.policy]
            grid = Grid(setups["unreported"], "unreported", [policy], [choice.budget])
            unreported = _beside(unreported, grid, request.run)
            judge = replace(judge, unreported=unreported)
        if judge.decision is None and high < len(ladder):
            high += 1
        elif judge.decision and judge.decision.budget == ladder[low] and low:
            low -= 1
        else:
            return judge


def _survey(
    setup: Setup, unbounded: Hits, candidates: Candidates, request: Request
) -> tuple[list[str], int]:
    """The policies that go on, and how many budgets from the largest the decision may lie."""
    if request.budgets and len(candidates.by_name) <= 4:
        return list(candidates.by_name), 0
    ladder = sorted(set(request.budgets)) or _ladder(setup, unbounded.peak)
    budgets = ladder if request.budgets else ladder[::-2][:_SURVEYED_BUDGETS][::-1]
    grid = Grid(setup, "survey", list(candidates.by_name.values()), budgets)
    request.say(about_replay.tell_survey(grid))
    hits = _beside(unbounded, grid, request.run)
    choice = Judge(hits, request.target).choice
    names = dict.fromkeys([choice.policy, hits.policies[0], *candidates.always_compared])
    return list(names), 0 if request.budgets else ladder[::-1].index(choice.budget)


def _beside(hits: Hits, grid: Grid, run: Run) -> Hits:
    return hits.beside(measure(run, [grid])[grid.purpose])


def _ladder(setup: Setup, peak: int) -> list[int]:
    """Budgets that double, in the same steps for every log, and the largest that is worth it."""
    step = setup.schedule.skill_tokens if setup.basis == "families" else _SMALLEST_BUDGET
    steps = max(int(_WORTH_A_BOUND * (peak - setup.pinned) / step), 1)
    doubling = [1 << n for n in range(steps.bit_length())]
    top = [int(float(f"{steps:.2g}"))] if steps >= 1.2 * doubling[-1] else []
    budgets, least = [setup.pinned + step * each for each in doubling + top], setup.least_budget
    return [budget for budget in budgets if budget >= least] or [least]


def _decide(
    advice: Advice,
    setup: Setup,
    judge: Judge,
    candidates: Candidates,
    present: Hits | None,
    request: Request,
) -> None:
    say, hits, option = request.say, judge.hits, judge.choice
    is_own = present is not None and bool(setup.own)
    baseline = present if present and is_own else hits
    advice.baseline = baseline.options[0] if is_own else option._replace(policy=candidates.baseline)
    advice.measures = hits.measures(option)
    advice.baseline_measures = baseline.measures(advice.baseline)
    advice.closest, advice.checks = option, judge.checks(option)
    has_tried_all = not request.budgets or hits.budgets[-1] >= hits.peak
    if not judge.minds_returns:
        advice.missing = about_replay.too_few_returns(setup, hits)
        advice.sentence = f"No decision. {advice.missing}"
    elif judge.decision and option.budget < hits.peak:
        advice.decision, advice.closest = option, None
        advice.sentence = about_decision.take(judge)
        advice.agent_memory = lines.arguments(setup, candidates.by_name[option.policy], option)
    elif judge.decision or has_tried_all:
        advice.sentence = about_decision.no_bound(judge)
        advice.agent_memory = lines.arguments(setup, None, YARDSTICK)
    else:
        advice.sentence = about_decision.falls_short(judge)
    advice.code = lines.code(setup, advice.agent_memory) if advice.agent_memory else None
    advice.caveats = about_replay.caveats(setup, advice, candidates.by_name[option.policy])

    say(about_decision.tell_hits(judge))
    say(about_decision.tell_decision(advice, judge))
    say(about_decision.tell_baseline(advice, setup, judge, present))
    say(about_decision.tell_checks(advice, option))
    say(lines.tell_code(advice))
    say(paragraph(*advice.caveats))


def _publish(advice: Advice, setup: Setup, judge: Judge, run: Run) -> str:
    """Draws the figure, opens the report with the advice, and says what to look at next."""
    study, layout = load_study(Grid(setup, "advice", [], []).path), Layout()
    run([study.path], False)  # the report opens on the study that was planned last
    files = layout.of(study.name)
    runs = pd.read_parquet(files.runs)
    data = StudyData(
        study.labels, study.evidence, list(study.axes), {}, runs, pd.DataFrame(), files.curves
    )
    figure = save_figure(partial(draw_hits, judge, advice, data), files.figures, "advice")
    advice.study, advice.figure = str(study.path), str(figure)
    write_atomically(files.decision, advice.as_json() + "\n")
    if layout.report.exists():
        publish.run(layout, "")
    choice = ["--policy", judge.choice.policy, "--budget", str(judge.choice.budget)]
    command = shlex.join(["overwinter", "explain", str(study.path), *choice])
    return f"Figure: {figure}\nTo see what it loses, and when: {command}"
