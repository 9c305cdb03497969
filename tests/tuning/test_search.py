import math
from types import SimpleNamespace

import pytest

from overwinter.files import canonical
from overwinter.tuning.arms import Interval
from overwinter.tuning.search import Search, run_searches


def searched(space, defaults, trials, score):
    arm = SimpleNamespace(
        parameter="", space=space, defaults=defaults, components=lambda setting: [setting]
    )
    search, rounds = Search(arm, "maximize", trials), []
    run_searches(
        [search], lambda _, asked: {k: score(**v) for k, v in asked.items()}, rounds.append
    )
    assert len(rounds) <= 4
    return search


@pytest.mark.parametrize(
    ("dimension", "default", "trials", "tried"),
    [
        ([1, 2, 3], 2, 24, 3),
        ([1, 2, 3], 0, 24, 4),
        ([1, 2, 3], 0, 3, 3),
        ([[1], [2], None], None, 2, 2),
        (Interval(1, 5, False, True), 1, 24, 5),
        (Interval(1, 26, True, True), 1, 25, 25),
        (Interval(0.99991, 0.99992, False, False), 1, 17, 17),
    ],
)
def test_no_setting_is_tried_twice_and_no_trial_is_lost(dimension, default, trials, tried):
    search = searched({"x": dimension}, {"x": default}, trials, lambda x: [len(str(x))])
    settings = [canonical(trial.setting) for trial in search.trials]
    assert len(settings) == len(set(settings)) == tried
    assert search.trials[0].setting == {"x": default}


def test_later_rounds_close_in_on_the_best():
    space = {"x": Interval(0, 1, False, False), "y": Interval(1, 1e4, True, False)}
    search = searched(
        space, {"x": 0, "y": 1}, 48, lambda x, y: [-abs(x - 0.7) - abs(math.log10(y) - 3) / 4]
    )
    losses = [-trial.score for trial in search.trials]
    assert sum(losses[-12:]) / 12 < 0.6 * sum(losses[1:12]) / 11


def test_a_setting_cannot_win_by_leaving_a_hard_cell_undefined():
    cells = {0: [0.8, 0.2, math.nan], 1: [0.9, math.nan, math.nan], 2: [0.8, 0.4, 0]}
    search = searched({"x": [0, 1, 2]}, {"x": 0}, 3, lambda x: cells[x])
    assert [trial.score for trial in search.trials] == [0.5, None, pytest.approx(0.6)]
