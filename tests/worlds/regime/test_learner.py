import numpy as np
import pytest
from statsmodels.regression.linear_model import OLS

from overwinter.worlds.regime.episodes import EpisodeTable
from overwinter.worlds.regime.learner import Learner
from overwinter.worlds.regime.settings import Settings

SETTINGS = Settings(actions=2, experience=10)


def scores(table, context, models, weights=None):
    learner = Learner(SETTINGS, table, steps=table.count)
    weights = np.ones(table.count) if weights is None else weights
    return learner.scores(learner.consult(weights, models, np.append(context, 1)).influence)


def test_the_procedural_score_is_a_weighted_ridge_regression():
    rng, table = np.random.default_rng(0), EpisodeTable(30, 30, 4)
    memory = table.episodes
    for step in range(30):
        table.add(step, rng.normal(size=4), 1, True, rng.normal())
    weights, context = rng.random(30), rng.normal(size=4)
    roots = np.sqrt(weights)
    model = OLS(roots * (memory.rewards - SETTINGS.optimism), roots[:, None] * memory.features)
    fit = model.fit_regularized(alpha=SETTINGS.ridge / 30, L1_wt=0)
    expected = SETTINGS.optimism + np.array([0, fit.params @ [*context, 1]])
    assert scores(table, context, "procedural", weights) == pytest.approx(expected)


def test_neighbours_vote_for_their_own_kind_of_task_only(remembered):
    table = remembered([(0, 0, 0, True), (0, 1, 0, False)] * 3)
    assert scores(table, np.eye(4)[0], "episodic")[0] > 0.95
    assert scores(table, np.eye(4)[1], "episodic")[0] < 0.05
    assert scores(table, np.eye(4)[2], "episodic")[0] == pytest.approx(SETTINGS.optimism, abs=0.01)


def test_episodes_of_no_weight_do_not_change_which_tied_neighbours_vote(remembered):
    rng, context = np.random.default_rng(0), np.eye(4)[0]
    rows = [(0, 0, action, success) for action, success in rng.integers(2, size=(200, 2)).tolist()]
    recalled = rng.random(200) < 0.4
    alone = remembered([row for row, is_in in zip(rows, recalled, strict=True) if is_in])
    among_others = scores(remembered(rows), context, "both", recalled.astype(float))
    assert among_others == pytest.approx(scores(alone, context, "both"))


@pytest.mark.parametrize("episodes", [2, 10, 40])
def test_the_ridge_model_gains_weight_with_experience(remembered, episodes):
    table, far = remembered([(0, 0, 0, True)] * episodes), np.eye(4)[3]
    vote, ridge, both = (scores(table, far, m)[0] for m in ("episodic", "procedural", "both"))
    assert (both - vote) / (ridge - vote) == pytest.approx(episodes / (episodes + 10))
