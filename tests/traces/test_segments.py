from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from overwinter.advice.regimes.finding import Segmenter
from overwinter.signals.router import BankChoice


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(1, 12)), min_size=1, max_size=12))
def test_segments_tile_the_trace_and_none_is_short_or_like_its_neighbour(stretches):
    segmenter, events = Segmenter(min_events=5, reach=14), 0
    for bank, length in stretches:
        for place in range(events, events + length):
            segmenter.note(2 * place)
        segmenter.take(BankChoice(bank, events, False, None))
        events += length
    segments = segmenter.finish()
    steps = [step for s in segments for step in range(s.first_step, s.last_step + 1, 2)]
    assert steps == list(range(0, 2 * events, 2))
    assert min(s.events for s in segments) >= min(5, events)
    assert all(one.regime != other.regime for one, other in pairwise(segments))
    firsts = [s.regime for s in segments if not s.is_return]
    assert firsts == sorted({s.regime for s in segments})
