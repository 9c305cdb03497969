import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from overwinter.signals.detector import ChangeDetector
from overwinter.signals.gaussians import Prior
from overwinter.signals.router import NEW, Router, ShortlistRouter


def pair(**options):
    prior = Prior(kappa=0.1, alpha=20, beta=2)
    return [
        cls(ChangeDetector(16, prior, recent=3, older=3), **options)
        for cls in (Router, ShortlistRouter)
    ]


def visits(order, seed):
    rng = np.random.default_rng(seed)
    centres = rng.normal(size=(5, 16))
    return centres[np.repeat(order, 5)] + 0.3 * rng.normal(size=(5 * len(order), 16))


@given(st.lists(st.integers(0, 4), min_size=1, max_size=8), st.integers(0, 100))
def test_it_decides_as_the_full_router_does(order, seed):
    full, short = pair()
    for signal in visits(order, seed):
        assert short.update(signal) == full.update(signal)
    assert short.banks == full.banks


def test_the_odds_of_a_return_against_something_new_are_the_full_routers():
    full, short = pair(min_steps=2)
    for signal in visits([0, 1, 2, 3, 4, 1], seed=0)[:-4]:
        full.update(signal)
        short.update(signal)
    assert (len(full.weights), len(short.weights)) == (6, 3)
    odds = [router.weights[1] / router.weights[NEW] for router in (full, short)]
    assert odds[1] == pytest.approx(odds[0])
    assert sum(short.weights.values()) == pytest.approx(1)
