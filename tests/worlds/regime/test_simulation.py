from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import simulate_study, write_study
from tutorials import example

from overwinter import BanditPolicy, Recall
from overwinter.errors import OverwinterError
from overwinter.worlds.regime.description import DESCRIPTION
from overwinter.worlds.regime.schedules.abrupt import Abrupt
from overwinter.worlds.regime.schedules.gradual import Gradual
from overwinter.worlds.regime.schedules.recurring import Recurring
from overwinter.worlds.regime.simulation import Regime


def policy(name, **params):
    return DESCRIPTION.policies.find(name, Path()).cls(**params)


def run(built, visit=30, budget=40, **settings):
    world = Regime(**settings)
    return world.simulate(world.prepare(Abrupt(visit), 1000), built, budget, 1000)


@pytest.mark.parametrize("name", DESCRIPTION.policies.names())
def test_a_policy_reports_every_metric_and_is_unmoved_by_probes(name):
    plain, probed = run(policy(name)), run(policy(name), probes=True, trace=True)
    assert probed.metrics.keys() == DESCRIPTION.metrics.keys()
    assert probed.curves.keys() == DESCRIPTION.curves.keys()
    assert plain.metrics.items() <= probed.metrics.items()


@pytest.mark.parametrize("name", DESCRIPTION.policies.names())
def test_a_policy_can_live_on_one_episode(name):
    assert run(policy(name), visit=15, budget=1, domain="tool_schema").metrics["final_storage"] <= 1


def test_no_memory_scores_as_guessing_does():
    metrics = run(policy("no_memory"), visit=700, most_cost=0).metrics
    assert metrics["prequential_success"] == pytest.approx(0.9 / 5 + 0.1 * 4 / 5, abs=0.03)
    assert metrics["dynamic_regret"] / 2100 == pytest.approx(0.8 * 4 / 5, abs=0.03)
    assert metrics["detection_delay"] is None


def test_the_oracle_neither_mixes_regimes_nor_forgets_them_and_one_memory_does_both():
    oracle, one = (
        run(policy(name), 100, 300, domain="hidden_transition", probes=True).metrics
        for name in ("oracle", "global")
    )
    assert (oracle["foreign_weight"], oracle["backward_transfer"]) == (0, 0)
    assert one["foreign_weight"] > 0.5
    assert one["backward_transfer"] < -0.1


@pytest.mark.parametrize(
    ("name", "params", "kept"),
    [
        ("global", {}, range(50, 90)),
        ("sliding_window", {"window": 7}, range(83, 90)),
        ("periodic_deletion", {"period": 20, "spared": 5}, range(75, 90)),
    ],
)
def test_a_baseline_keeps_what_its_rule_says(name, params, kept):
    built = policy(name, **params)
    run(built)
    assert built.memory.steps.tolist() == list(kept)


def test_a_reservoir_samples_the_whole_stream():
    built = policy("reservoir")
    run(built, visit=200, budget=120)
    assert np.bincount(built.memory.steps // 200) == pytest.approx([40] * 3, abs=15)


def test_decay_with_no_end_to_its_half_life_is_one_memory():
    slow, quick = (run(policy("exponential_decay", half_life=h)).metrics for h in (1e12, 3))
    assert slow == pytest.approx(run(policy("global")).metrics)
    assert quick["foreign_weight"] < slow["foreign_weight"] / 2


@pytest.mark.parametrize(
    ("domain", "embedding_shows", "schema_shows"),
    [
        ("api", True, False),
        ("tool_schema", False, True),
        ("hidden_transition", False, False),
        ("api_and_hidden", True, False),
    ],
)
def test_a_domain_changes_the_right_actions_and_shows_only_its_own_sign(
    domain, embedding_shows, schema_shows
):
    rules = Regime(domain=domain).prepare(Abrupt(), 1000).rules
    a, b = (rules.draw(np.full(50, regime), "tasks") for regime in (0, 1))
    assert (a.chances.argmax(axis=1) != b.chances.argmax(axis=1)).mean() > 0.4
    assert (a.embeddings != b.embeddings).any() == embedding_shows
    assert (a.schemas != b.schemas).any() == schema_shows


@given(st.integers(0, 999), st.sampled_from([Recurring(visit=3), Gradual(9, 8)]))
def test_segments_tile_the_stream_and_each_ends_in_a_regime_of_its_own(seed, schedule):
    timeline = schedule.timeline(np.random.default_rng(seed))
    end, regimes = 0, []
    for segment in timeline.segments:
        assert segment.start == end
        assert set(timeline.regime[segment.crossed : segment.end]) == {segment.regime}
        assert segment.is_return == (segment.regime in regimes)
        assert [segment.regime] != regimes[-1:]
        end, regimes = segment.end, [*regimes, segment.regime]
    assert end == len(timeline.regime)


class Hoarder(BanditPolicy):
    def learn(self, situation, feedback):
        assert situation.regime is None


@pytest.mark.parametrize(
    ("recall", "message"),
    [
        (lambda held: [Recall(np.ones(held))], "Hoarder ended step 40 with 41 episodes"),
        (lambda held: Recall(np.ones(held)), "must return a list"),
        (lambda held: [np.ones(held)], "must return a list"),
        (lambda held: [Recall(np.ones(3))], r"shape \(3,\) for 0 episodes"),
        (lambda held: [Recall(np.full(held, np.nan))], "finite weights"),
    ],
)
def test_a_policy_that_breaks_the_rules_is_told_how(recall, message):
    hoarder = Hoarder()
    hoarder.recall = lambda situation: recall(len(hoarder.memory))
    with pytest.raises(OverwinterError, match=message):
        run(hoarder)


def study(tmp_path, policy, schedule):
    grid = {"policy": policy, "schedule": schedule, "budget": 20, "seed": 1}
    return write_study(tmp_path / "study.yaml", {"world": "regime", "grid": grid})


def test_the_documented_policy_runs_from_a_users_file(tmp_path):
    (tmp_path / "mine.py").write_text(example("(BanditPolicy)"))
    path = study(tmp_path, "mine.py:FailuresFirst", {"type": "abrupt", "visit": 20})
    [result] = simulate_study(path)
    assert result.metrics["final_storage"] == 20


def test_more_regimes_than_the_rules_can_tell_apart_are_refused(tmp_path):
    with pytest.raises(OverwinterError, match="more `actions`"):
        simulate_study(study(tmp_path, "global", {"type": "recurring", "regimes": 6}))
