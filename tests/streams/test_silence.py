"""The vectorised windows, against their definitions written out as loops."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from overwinter.streams.retention import tasks_until
from overwinter.streams.silence import find_active, find_returns, nearest_mark

orders = st.lists(st.integers(0, 4), min_size=1, max_size=80)


@given(orders, st.integers(0, 8))
def test_returns_follow_their_definition(order, dormancy):
    returns = find_returns(np.array(order), dormancy, np.zeros(len(order)))
    last, back, since = {}, {}, {}
    for time, family in enumerate(order):
        silence = time - last[family] - 1 if family in last else -1
        if silence > dormancy:
            back[family], since[family] = time, 0
        elif family in since:
            since[family] += 1
        last[family] = time
        assert returns.silence[time] == silence
        assert returns.since_return[time] == since.get(family, -1)
        assert returns.latest_return[time] == back.get(family, -1)


@given(orders, st.integers(1, 5), st.integers(5, 12))
def test_activity_follows_its_definition(order, at_least, window):
    by_hand = [order[max(t - window, 0) : t].count(f) >= at_least for t, f in enumerate(order)]
    assert find_active(np.array(order), at_least, window).tolist() == by_hand


def test_a_spell_that_never_recovers_counts_all_its_tasks():
    spell = np.array([-1, 5, 9, 5, 9, 5, 9, 7])
    found = np.array([1, 0, 0, 0, 0, 1, 0, 1], dtype=bool)
    assert tasks_until(found, spell).tolist() == [2, 0, 3]


def test_silences_are_grouped_at_round_numbers():
    silences = np.array([1, 2, 4, 25, 100, 122, 123, 275, 4_999_999])
    assert nearest_mark(silences).tolist() == [1, 2, 5, 30, 100, 100, 150, 300, 5_000_000]
