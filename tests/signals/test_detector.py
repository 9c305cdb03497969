import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from overwinter.signals.detector import ChangeDetector
from overwinter.signals.gaussians import Prior


def noise(steps, dimensions=2, seed=0):
    return np.random.default_rng(seed).normal(size=(steps, dimensions))


def alarms(detector, signals):
    return [(step, detector.changed_at) for step, s in enumerate(signals) if detector.update(s)]


@pytest.mark.parametrize("covariance", ["independent", "full"])
def test_a_shift_raises_one_prompt_alarm_that_dates_it(covariance):
    signals = noise(300)
    signals[150:] += 5
    [(step, changed_at)] = alarms(ChangeDetector(2, covariance=covariance), signals)
    assert changed_at == 150
    assert step <= 152


def test_only_full_covariance_sees_a_correlation_reverse():
    signals = noise(300, 1) + 0.2 * noise(300, 2, seed=1)
    signals[150:, 1] *= -1
    [(_, changed_at)] = alarms(ChangeDetector(2, covariance="full"), signals)
    assert changed_at == pytest.approx(150, abs=3)
    assert not [at for _, at in alarms(ChangeDetector(2), signals) if 145 < at < 160]


def test_a_floor_stops_constant_dimensions_from_hiding_a_change():
    signals = np.hstack([noise(600, 1), np.zeros((600, 4))])
    signals[500:, 0] += 4
    assert not alarms(ChangeDetector(5), signals)
    assert [at for _, at in alarms(ChangeDetector(5, Prior(floor=1)), signals)] == [500]


@given(seed=st.integers(0, 99), older=st.integers(1, 5), scale=st.sampled_from([1e-9, 1, 1e9]))
def test_the_capped_posterior_sums_to_one_and_keeps_every_short_run(seed, older, scale):
    detector = ChangeDetector(2, recent=3, older=older)
    alarms(detector, noise(40, seed=seed) * scale)
    posterior = detector.posterior()
    assert sum(posterior.values()) == pytest.approx(1)
    assert {1, 2, 3} <= posterior.keys()


def test_the_cap_hardly_moves_the_chance_of_a_change():
    # Dropping the mass of old runs, instead of passing it on, would inflate the short ones.
    capped, exact = ChangeDetector(2), ChangeDetector(2, older=400)
    signals = noise(400)
    signals[200:] += 1.5
    for signal in signals:
        assert capped.update(signal) == exact.update(signal)
        assert capped.change_probability == pytest.approx(exact.change_probability, abs=0.03)


def test_its_state_does_not_grow_with_the_stream():
    detector = ChangeDetector(2)
    alarms(detector, noise(300))
    size = len(pickle.dumps(detector))
    alarms(detector, noise(3000))
    assert len(pickle.dumps(detector)) <= size + 8
