from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from overwinter.streams.schedules.calendar import Calendar
from overwinter.streams.schedules.cyclic import Cyclic
from overwinter.streams.schedules.graded import Graded
from overwinter.streams.schedules.overlapping import Overlapping
from overwinter.streams.schedules.shuffled import Shuffled
from overwinter.streams.schedules.zipf import Zipf
from overwinter.streams.silence import find_returns


def stream(schedule, families=12, seed=1000):
    return schedule.stream(families, np.random.default_rng(seed))


def test_cyclic_takes_turns():
    assert stream(Cyclic(visit=2, cycles=2), 2).family.tolist() == [0, 0, 1, 1, 0, 0, 1, 1]
    assert len(stream(Cyclic())) == 1800


def test_shuffled_has_the_same_visits_in_an_order_that_depends_on_the_seed():
    visits = stream(Shuffled()).family.reshape(-1, 25)
    assert (visits == visits[:, :1]).all()
    assert Counter(visits[:, 0].tolist()) == dict.fromkeys(range(12), 6)
    assert (stream(Shuffled(), seed=1001).family != visits.ravel()).any()


@given(st.integers(0, 999), st.integers(2, 14))
def test_graded_has_each_set_silence_exactly(seed, families):
    schedule = Graded(silences=[3, 40, 170, 800], repeats=2, visit=10)
    family = stream(schedule, families, seed).family
    probes = Counter(find_returns(family, 0, np.zeros(len(family))).silence[family > 0].tolist())
    assert all(probes[silence] >= 2 for silence in schedule.silences)
    assert np.count_nonzero(family) == 4 * 2 * 2 * 10


def test_zipf_shares_fall_as_a_power_of_rank():
    counts = np.bincount(stream(Zipf(exponent=1, visits=40_000, visit=1), 3).family)
    assert counts / counts.sum() == pytest.approx([6 / 11, 3 / 11, 2 / 11], abs=0.01)


def test_overlapping_slides_a_set_of_three():
    visits = stream(Overlapping(visit=60, cycles=1), 4).family.reshape(-1, 60)
    assert [set(visit) for visit in visits] == [{0, 1, 2}, {1, 2, 3}, {2, 3, 0}, {3, 0, 1}]


def test_calendar_families_come_daily_monthly_quarterly_and_yearly():
    made = stream(Calendar(), 4)
    gaps = [set(np.diff(np.unique(made.day[made.family == family]))) for family in range(4)]
    assert gaps == [{1}, {30}, {91}, {365}]
    assert (np.diff(made.day) >= 0).all()


@pytest.mark.parametrize(
    "schedule",
    [
        Cyclic(cycles=10**12),
        Graded(silences=[10**12]),
        Zipf(visits=10**12),
        Overlapping(visit=10**12),
        Calendar(years=10**9),
    ],
)
def test_a_stream_past_the_limit_is_refused(schedule):
    with pytest.raises(ValueError, match="the limit is 5,000,000"):
        stream(schedule)
