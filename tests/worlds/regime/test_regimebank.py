"""Each part, shown by what changes when it is switched off."""

import numpy as np
import pytest

from overwinter.signals.router import NEW
from overwinter.worlds.regime.episodes import EpisodeTable
from overwinter.worlds.regime.policies.regimebank import RegimeBank
from overwinter.worlds.regime.policies.regimebank_outcomes import RegimeBankOutcomes
from overwinter.worlds.regime.policy import Feedback, Situation
from overwinter.worlds.regime.schedules.abrupt import Abrupt
from overwinter.worlds.regime.simulation import Regime

VISIT = 40


def drive(policy, schemas, rules=None, kinds=None, budget=1000):
    """Visits that show these schemas. Kind 0 always needs action 0, and the rest follow `rules`.

    Returns the recalls of every step.
    """
    table = EpisodeTable(budget, 1000, 4)
    policy.memory = table.episodes
    policy.start()
    recalls = []
    for now in range(VISIT * len(schemas)):
        visit, action = now // VISIT, now // 4 % 2
        kind = now % (kinds[visit] if kinds else 4)
        situation = Situation(now, np.eye(4)[kind], np.eye(4)[schemas[visit]], None)
        recalls.append(policy.recall(situation))
        success = action == ((rules or schemas)[visit] % 2 if kind else 0)
        table.add(now, situation.embedding, action, success, float(success))
        policy.learn(situation, Feedback(success, 0.4, 0.6))
    return recalls


def banks_by_visit(policy):
    return policy.memory.banks[VISIT // 2 :: VISIT].tolist()


@pytest.mark.parametrize("covariance", ["independent", "full"])
def test_a_change_opens_a_bank_for_the_episodes_since_it(covariance):
    policy = RegimeBank(covariance=covariance)
    drive(policy, [0, 1])
    assert policy.memory.banks.tolist() == [0] * VISIT + [1] * VISIT


def test_only_full_covariance_notices_that_features_now_move_against_each_other():
    def alarms(covariance):
        policy, rng = RegimeBank(covariance=covariance), np.random.default_rng(0)
        policy.memory = EpisodeTable(100, 100, 4).episodes
        policy.start()
        raised = 0
        for now in range(400):
            pattern = np.array([1, 1, 1, 1] if now < 300 else [1, -1, 1, -1])
            policy.recall(Situation(now, pattern * rng.choice([-0.5, 0.5]), np.eye(4)[0], None))
            raised += policy.alarm
        return raised

    assert (alarms("independent"), alarms("full")) == (0, 1)


@pytest.mark.parametrize(("reactivation", "banks"), [(True, [0, 1, 0]), (False, [0, 1, 2])])
def test_a_return_wakes_its_bank(reactivation, banks):
    policy = RegimeBank(reactivation=reactivation)
    drive(policy, [0, 1, 0])
    assert banks_by_visit(policy) == banks


@pytest.mark.parametrize(("mixing", "visit"), [(True, 0), (False, 1)])
def test_before_the_decision_retrieval_follows_the_posterior(mixing, visit):
    policy = RegimeBank(mixing=mixing, min_steps=20, pool_weight=0)
    undecided = drive(policy, [0, 1, 0])[2 * VISIT + 10]
    weights = sum(recall.share * recall.weights for recall in undecided)
    assert weights[: 2 * VISIT].reshape(2, VISIT).mean(axis=1)[visit] > 0.9
    assert weights[2 * VISIT + 1 :].min() > 0.9


@pytest.mark.parametrize("pool_weight", [0.2, 0])
def test_a_third_regime_starts_from_what_held_in_both_others(pool_weight):
    [recall] = drive(RegimeBank(pool_weight=pool_weight), [0, 1, 2])[-1]
    assert recall.weights[: 2 * VISIT].tolist() == [pool_weight, 0, 0, 0] * (VISIT // 2)


@pytest.mark.parametrize(
    ("settings", "stream", "merged"),
    [
        ({}, {}, True),
        ({"merging": False}, {}, False),
        ({}, {"rules": [0, 1, 1, 0]}, False),
        ({"merge_distance": 99}, {"kinds": [4, 4, 1, 4]}, False),
        ({"merge_distance": 99}, {"kinds": [1, 4, 4, 4]}, False),
        ({}, {"schemas": [0, 1, 2, 3], "rules": [0, 1, 0, 1]}, False),
    ],
    ids=["twins", "off", "like signals only", "one way", "the other way", "like rules only"],
)
def test_sleeping_banks_merge_if_alike_and_each_explains_the_other(settings, stream, merged):
    policy = RegimeBank(reactivation=False, **settings)
    drive(policy, **{"schemas": [0, 1, 0, 2]} | stream)
    first, _, third, _ = banks_by_visit(policy)
    assert (first == third) == merged


def test_typical_signals_are_charged_to_the_budget():
    policy = RegimeBank()
    drive(policy, [0, 1], budget=60)
    assert (policy.memory.used, len(policy.memory)) == (60, 52)  # 2 * 23 numbers, 6 an episode


def test_a_forgotten_bank_takes_its_episodes_along():
    policy = RegimeBank()
    drive(policy, [0, 1, 2], budget=35)
    assert set(policy.memory.banks) - {NEW} == {1, 2}


@pytest.mark.parametrize(("models", "retrieves"), [("episodic", True), ("procedural", False)])
def test_either_memory_can_act_alone_and_neither_is_idle_beside_the_other(models, retrieves):
    world = Regime()
    prepared = world.prepare(Abrupt(80), 1000)
    both, alone = (world.simulate(prepared, RegimeBank(models=m), 240, 0) for m in ("both", models))
    assert alone.metrics["prequential_success"] > 0.4  # guessing gives 0.26
    assert alone.metrics["dynamic_regret"] != both.metrics["dynamic_regret"]
    assert (alone.metrics["retrieved_tokens"] > 0) == retrieves


def test_outcomes_identify_a_return_that_nothing_visible_shows():
    world = Regime(domain="hidden_transition")
    prepared = world.prepare(Abrupt(), 1000)
    rates = [
        world.simulate(prepared, RegimeBankOutcomes(routing=r), 240, 0).metrics["reactivation_rate"]
        for r in ("outcomes", "signal")
    ]
    assert rates == [1, 0]
