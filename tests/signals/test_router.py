import numpy as np
import pytest

from overwinter.arrays import unit
from overwinter.signals.detector import ChangeDetector
from overwinter.signals.gaussians import Prior
from overwinter.signals.router import NEW, Router


def visits(order, length=25, dimensions=64):
    """Noisy unit vectors around a direction per regime."""
    rng = np.random.default_rng(0)
    centres = unit(rng.normal(size=(max(order) + 1, dimensions)))
    noise = rng.normal(size=(len(order) * length, dimensions)) / np.sqrt(dimensions)
    return unit(np.repeat(centres[order], length, axis=0) + noise)


def router_for_unit_vectors(**settings):
    return Router(ChangeDetector(64, Prior(alpha=10, beta=10 * 0.5 / 64)), **settings)


def decisions(router, signals):
    return [route.decision for route in map(router.update, signals) if route.decision]


def test_a_new_regime_opens_a_bank_and_a_return_wakes_its_own():
    made = decisions(router_for_unit_vectors(), visits([0, 1, 2, 0, 2, 1]))
    assert [(d.bank, d.since, d.is_new) for d in made] == [
        (1, 25, True),
        (2, 50, True),
        (0, 75, False),
        (2, 100, False),
        (1, 125, False),
    ]


def test_until_it_decides_the_weights_are_a_posterior_over_banks_and_something_new():
    router = router_for_unit_vectors(min_steps=10)
    decisions(router, visits([0, 1, 0])[:55])
    assert not router.settled
    assert router.weights.keys() == {NEW, 0, 1}
    assert sum(router.weights.values()) == pytest.approx(1)
    assert router.conclude()[:2] == (0, 50)


def test_beyond_its_limit_it_forgets_the_bank_that_slept_longest():
    router = router_for_unit_vectors(most_banks=2)
    assert decisions(router, visits([0, 1, 0, 2]))[-1].forgotten == 1
    assert router.banks == [0, 2]


def test_the_callers_evidence_can_overrule_a_familiar_signal():
    router = router_for_unit_vectors(evidence=lambda steps: {0: -1000.0 * steps})
    assert [d.bank for d in decisions(router, visits([0, 1, 0]))] == [1, 2]


def test_two_banks_of_one_regime_lie_close_and_can_be_merged():
    router = router_for_unit_vectors(evidence=lambda steps: {0: -1000.0 * steps})
    decisions(router, visits([0, 1, 0, 1]))
    assert router.distance(0, 2) < 1.5 < router.distance(0, 1)
    router.merge(2, 0)
    assert router.banks == [2, 1]


def test_dimensions_that_are_not_matched_raise_alarms_but_identify_nothing():
    signals = visits([0, 0])
    signals[25:, 32:] += 0.5
    assert [d.bank for d in decisions(router_for_unit_vectors(), signals)] == [1]
    assert [d.bank for d in decisions(router_for_unit_vectors(matched=slice(32)), signals)] == [0]
