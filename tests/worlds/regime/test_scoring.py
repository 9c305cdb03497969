import numpy as np
import pytest

from overwinter.worlds.regime import scoring
from overwinter.worlds.regime.timeline import lay_out


def aba(crossing=0):
    return lay_out([0, 1, 0], [10] * 3, np.random.default_rng(0), crossing)


def at(*steps):
    return np.isin(np.arange(30), steps)


def test_a_miss_counts_as_the_whole_segment_and_further_alarms_as_false():
    found = scoring.detection(aba().segments, at(4, 12, 15))
    assert found == {"detection_delay": (2 + 10) / 2, "miss_rate": 0.5, "false_alarms": 2}


def test_a_second_alarm_within_a_crossing_is_not_false():
    assert scoring.detection(aba(6).segments, at(12, 15, 16))["false_alarms"] == 1


def test_recovery_counts_only_the_segments_own_steps_and_is_censored_at_its_end():
    timeline, success = aba(), at(*range(10), 13, 15, 16, 17)
    times = [scoring.recovery_time(timeline, s, success, 4, 0.75) for s in timeline.segments]
    assert times == [4, 7, 10]


def test_success_under_the_departing_regime_is_no_recovery():
    timeline = aba(9)
    assert scoring.recovery_time(timeline, timeline.segments[1], timeline.regime == 0, 1, 1) == 10


def test_recurrence_gain_sets_a_return_against_that_regimes_first_visit():
    assert scoring.recurrence_gain(aba(), at(3, 10, 11, 20, 21, 22), 4) == 0.75 - 0.25


@pytest.mark.parametrize(
    ("banks", "rate", "accuracy"), [([7, 3, 7], 1, 1), ([0, 0, 0], 0, 2 / 3), ([0, 1, 2], 0, 2 / 3)]
)
def test_banks_are_judged_whatever_their_numbers(banks, rate, accuracy):
    assert scoring.reactivation_rate(aba(), np.repeat(banks, 10)) == rate
    assert scoring.regime_accuracy(aba().regime, np.repeat(banks, 10)) == pytest.approx(accuracy)
