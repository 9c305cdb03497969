import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from overwinter import Clock, Moment
from overwinter.signals.clocks import StepClock, StructuralClock, Timeline

HERE = Moment(np.array([0.0, 0.0]), entropy=1.0, coherence=0.9)
THERE = Moment(np.array([3.0, 4.0]), entropy=0.75, coherence=0.4)

weights = st.floats(0, 3)
clocks = st.builds(StructuralClock, weights, weights, weights, weights) | st.just(StepClock())


def wandering(seed, steps=12):
    rng = np.random.default_rng(seed)
    return Timeline(rng.normal(size=(steps, 3)), rng.random(steps), rng.random(steps))


def test_a_tick_is_the_weighted_sum_of_its_channels():
    clock = StructuralClock(distance=2, entropy=4, coherence=10)
    assert clock.tick(HERE, THERE) == pytest.approx(2 * 5 + 4 * 0.25 + 10 * 0.5)


def test_entropy_counts_both_ways_and_coherence_only_as_it_falls():
    assert StructuralClock(0, entropy=1).tick(THERE, HERE) == 0.25
    assert StructuralClock(0, coherence=1).tick(THERE, HERE) == 0


@pytest.mark.parametrize(("gate", "expected"), [(5.25, 5.25), (5.26, 0)])
def test_the_gate_applies_to_the_sum_and_lets_an_equal_tick_through(gate, expected):
    assert StructuralClock(entropy=1, gate=gate).tick(HERE, THERE) == expected


def test_a_still_context_stops_only_the_structural_clock():
    assert StructuralClock(1, 1, 1).tick(HERE, HERE) == 0
    assert StepClock().tick(HERE, HERE) == 1


@given(clocks, st.integers(0, 1000))
def test_ticking_a_whole_history_equals_ticking_step_by_step(clock, seed):
    timeline = wandering(seed)
    np.testing.assert_allclose(clock.ticks(timeline), Clock.ticks(clock, timeline))


@given(clocks, st.integers(0, 1000))
def test_time_never_runs_backwards_and_never_depends_on_the_future(clock, seed):
    timeline = wandering(seed)
    ticks = clock.ticks(timeline)
    assert (ticks >= 0).all()
    np.testing.assert_allclose(clock.ticks(Timeline(*(rows[:6] for rows in timeline))), ticks[:5])
