"""The figures of RuVector's structural-time experiment (ADR-340), on its seeds 0 to 9."""

from functools import cache

import numpy as np
import pytest

from overwinter.worlds.plateau.policies.structural_embedding import StructuralEmbedding
from overwinter.worlds.plateau.policies.structural_full import StructuralFull
from overwinter.worlds.plateau.policies.wall_clock import WallClock
from overwinter.worlds.plateau.schedules.plateaus import Plateaus
from overwinter.worlds.plateau.simulation import Plateau


@cache
def histories(length, noise):
    return [Plateau(context_noise=noise).prepare(Plateaus(length), seed) for seed in range(10)]


def recalls(clock, length, noise=0.001):
    results = [Plateau().simulate(each, clock, 25, 0) for each in histories(length, noise)]
    return np.array([result.metrics["recall"] for result in results])


@pytest.mark.parametrize(
    ("length", "clock", "mean", "deviation"),
    [
        (20, WallClock, "1.0000", "0.0000"),
        (20, StructuralEmbedding, "1.0000", "0.0000"),
        (60, WallClock, "0.3867", "0.1147"),
        (60, StructuralEmbedding, "0.4000", "0.1075"),
        (60, StructuralFull, "0.4133", "0.1024"),
        (150, WallClock, "0.1600", "0.0442"),
        (150, StructuralEmbedding, "0.1800", "0.0600"),
        (150, StructuralFull, "0.1800", "0.0600"),
    ],
)
def test_the_table_is_reproduced_to_its_last_digit(length, clock, mean, deviation):
    found = recalls(clock(), length)
    assert (f"{found.mean():.4f}", f"{found.std():.4f}") == (mean, deviation)


@pytest.mark.parametrize(
    ("clock", "hits"),
    [
        (WallClock, [3, 2, 3, 3, 2, 3, 2, 2, 3, 1]),
        (StructuralEmbedding, [4, 2, 3, 3, 2, 4, 2, 3, 3, 1]),
        (StructuralFull, [4, 2, 3, 3, 2, 4, 2, 3, 3, 1]),
    ],
)
def test_each_seed_has_its_hits_on_long_plateaus(clock, hits):
    assert (15 * recalls(clock(), 150)).round().tolist() == hits


@pytest.mark.parametrize("length", [20, 60, 150])
def test_the_embedding_clock_loses_on_no_seed(length):
    assert (recalls(StructuralEmbedding(), length) >= recalls(WallClock(), length)).all()


@pytest.mark.parametrize(
    ("noise", "gate", "recall"),
    [(3e-4, 0, 0.20), (1e-4, 0, 0.26), (1e-5, 0, 0.90), (1e-3, 0.05, 1)],
)
def test_noise_and_gate_agree_with_an_independent_implementation(noise, gate, recall):
    found = recalls(StructuralEmbedding(gate=gate), 150, noise)
    assert found.mean() == pytest.approx(recall, abs=0.005)
