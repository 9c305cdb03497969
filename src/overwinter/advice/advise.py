"""From a log to a decision, in two studies.

A survey runs every policy once at doubling budgets. A closer look then runs the best of them at
finer budgets, on fresh seeds, so that the decision does not rest on the luck that chose them.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from overwinter.advice import wording
from overwinter.advice.advice_figure import draw_advice
from overwinter.advice.budgets import choose_budgets
from overwinter.advice.decision import Scores, decide, widening_looks
from overwinter.advice.plain import counted, paragraph
from overwinter.advice.scale import METRICS, rescaled
from overwinter.advice.setup import Setup
from overwinter.advice.silences import find_silences, tell_silences
from overwinter.advice.studies import check_replaceable, conclude, policies_to_try, write_study
from overwinter.study.study import load_study

_SURVEY_SEEDS, _CLOSER_SEEDS = [1000], range(1001, 1006)
_MANY_RETURNS, _FEWER_SEEDS = 500, range(1001, 1004)  # luck evens out over that many returns
_LONG_LOG = 50_000
_SUCCESS = {
    "type": "metric",
    "title": "Modelled success, before rescaling",
    "x": "budget",
    "y": [METRICS["retention"], METRICS["active"]],
}


def advise(
    setup: Setup,
    target: float,
    policies: Sequence[str],
    budgets: Sequence[int],
    run: Callable[[Path], pd.DataFrame],
) -> Iterator[str]:
    """The report, a part at a time, as each is known. `run` gives a study file's runs table."""
    references = policies_to_try(policies)
    reading, world = setup.reading, setup.world
    if reading.notes:
        yield "\n".join(paragraph("Note:", note) for note in reading.notes)
    yield tell_silences(reading, int(world.dormancy))
    returns = len(find_silences(reading.stream).longer_than(int(world.dormancy)))
    if not returns:
        yield wording.tell_what_text_adds()
        return
    yield wording.tell_model(setup)

    survey_file, closer_file = (Path(f"{setup.name}-{part}.yaml") for part in ("survey", "advice"))
    check_replaceable(closer_file)
    ladder = choose_budgets(reading.stream, world, budgets)
    question = f"Which policies keep the dormant skills of {setup.path.name}?"
    write_study(
        survey_file, question, setup, [*references.values()], ladder.survey, _SURVEY_SEEDS, {}
    )
    yield paragraph(
        f"Survey: {counted(len(references), 'policy', 'policies')} at",
        f"{counted(len(ladder.survey), 'budget')}, on one seed ({survey_file}).",
        f"This log is long: --last {_LONG_LOG} gives a quicker answer, from its latest tasks."
        * (len(reading.stream) > 2 * _LONG_LOG),
    )
    survey = Scores(rescaled(run(survey_file), world, reading.stream))
    yield wording.tell_scores(survey, target)

    question = f"What is the smallest budget that keeps the dormant skills of {setup.path.name}?"
    seeds = _CLOSER_SEEDS if returns < _MANY_RETURNS else _FEWER_SEEDS
    yield f"Closer look: a shortlist on {len(seeds)} fresh seeds ({closer_file})."
    for names, tried in widening_looks(survey, target, ladder):
        finalists = [references[name] for name in names]
        write_study(closer_file, question, setup, finalists, tried, seeds, {"success": _SUCCESS})
        closer = Scores(rescaled(run(closer_file), world, reading.stream))
        if closer.reaches(target):
            break
    yield wording.tell_scores(closer, target)

    decision = decide(survey, closer, target)
    yield wording.tell_decision(decision, setup)
    yield wording.tell_what_text_adds()
    draw = partial(draw_advice, survey, closer, decision)
    yield conclude(load_study(closer_file), closer.runs, decision.option, draw)
