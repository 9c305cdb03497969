import json
import tracemalloc

import pytest

from overwinter import find_regimes
from overwinter.errors import OverwinterError


@pytest.mark.parametrize(
    "change",
    [{"shift": 0.8}, {"shift": 0.8, "dimensions": 100}, {"schema": True}, {"slump": True}],
    ids=["embedding", "long embedding", "schema", "outcomes alone"],
)
def test_it_finds_a_change_and_the_return(trace, change):
    segments = find_regimes(trace([0, 1, 0], **change)).segments
    assert [(s.regime, s.is_return) for s in segments] == [(0, False), (1, False), (0, True)]
    assert [s.first_step for s in segments] == pytest.approx([1000, 2200, 3400], abs=100)
    assert [s.last_step + 10 for s in segments] == [*(s.first_step for s in segments[1:]), 4600]
    assert sum(s.events for s in segments) == 360


def test_runs_of_like_tasks_are_not_regimes(trace):
    assert len(find_regimes(trace([0], visit=800, kinds=3, dimensions=32)).segments) == 1


@pytest.mark.parametrize("events", [1, 2, 5])
def test_a_tiny_trace_is_one_segment(trace, events):
    [segment] = find_regimes(trace([0], visit=events)).segments
    assert segment.events == events


def test_an_odd_first_event_is_no_regime(trace):
    path = trace([0, 1], schema=True)
    path.write_text(path.read_text().replace("search", "Search", 1))
    assert [(s.events, s.regime) for s in find_regimes(path).segments] == [(120, 0), (120, 1)]


def test_key_order_and_units_change_nothing(trace):
    path = trace([0, 1], schema=True)
    expected = find_regimes(path).segments
    events = [json.loads(line) for line in path.read_text().splitlines()]
    lines = [
        json.dumps(
            event
            | {"tool_schema": dict(sorted(event["tool_schema"].items(), reverse=place % 2))}
            | {"transition_error": 1000 * event["transition_error"]}
        )
        for place, event in enumerate(events)
    ]
    path.write_text("\n".join(lines))
    assert find_regimes(path).segments == expected


def test_a_faulty_file_gets_no_regimes(trace):
    path = trace([0], visit=3)
    path.write_text(path.read_text()[:-10])
    with pytest.raises(OverwinterError, match="line 3, memory_agreement: the line is cut off"):
        find_regimes(path)


def test_memory_does_not_grow_with_the_file(trace):
    def peak(events):
        path = trace([0], visit=events)
        tracemalloc.start()
        find_regimes(path)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    short = peak(200)
    assert peak(700) < short + 500 * 8  # under one number for each further event


def test_the_commands_print_segments_draw_them_and_refuse_faults(trace, folder):
    path = trace([0, 1, 0], schema=True)
    lines = folder.overwinter("regimes", path).splitlines()
    assert ["3400", "4590", "120", "0", "return"] in map(str.split, lines)
    assert (folder.path / "figures/_traces/agent.png").read_bytes().startswith(b"\x89PNG")
    assert "360 events" in folder.overwinter("validate-stream", path)
    path.write_text(path.read_text().replace('"outcome": true', '"outcome": NaN', 1))
    assert ", outcome: NaN" in folder.overwinter("validate-stream", path, ok=False)
