import numpy as np
import pytest
from scipy.spatial.distance import cosine
from scipy.special import softmax
from scipy.stats import entropy, kstest

from overwinter.arrays import unit
from overwinter.worlds.plateau.history import coherence, topic_entropy
from overwinter.worlds.plateau.schedules.plateaus import Plateaus, XorShift
from overwinter.worlds.plateau.simulation import Plateau


@pytest.mark.parametrize("seed", [1000, 2**63 - 1])
def test_draws_are_uniform_from_minus_one_to_one(seed):
    assert kstest(XorShift(seed).uniform(4000), "uniform", args=(-1, 2)).pvalue > 0.01


def test_draws_go_on_where_the_last_ones_ended():
    rng = XorShift(1000)
    pieces = [*rng.uniform(2, 3).ravel(), *rng.uniform(4)]
    assert pieces == XorShift(1000).uniform(10).tolist()


def test_the_context_crosses_to_each_new_topic_in_three_steps():
    bases = Plateaus(length=4).bases(np.array([[3.0], [6.0], [0.0]]))
    np.testing.assert_allclose(bases.ravel(), [3, 3, 3, 3, 4, 5, 6, 6, 4, 2, 0, 0])


def test_entropy_matches_scipy():
    rng = np.random.default_rng(0)
    contexts, topics = rng.normal(size=(6, 5)), unit(rng.normal(size=(4, 5)))
    cosines = np.array([[1 - cosine(context, topic) for topic in topics] for context in contexts])
    expected = entropy(softmax(cosines / 0.25, axis=1), axis=1)
    np.testing.assert_allclose(topic_entropy(contexts, topics, 0.25), expected)


def test_coherence_is_the_mean_cosine_to_the_memories_just_before():
    contexts, memories = np.random.default_rng(0).normal(size=(2, 8, 5))
    expected = [
        np.mean([1 - cosine(contexts[step], each) for each in memories[max(step - 3, 0) : step]])
        for step in (1, *range(1, 8))
    ]
    np.testing.assert_allclose(coherence(contexts, memories, 3), expected)


def test_coherence_falls_most_where_the_topic_changes():
    signal = Plateau().prepare(Plateaus(length=30), 1000).timeline.coherence
    steps = np.flatnonzero(np.diff(signal) < -0.02) + 1
    assert set(steps // 30) == {1, 2, 3}
    assert (steps % 30 < 3).all()
