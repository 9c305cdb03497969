"""Dormancy as a time, in both worlds that replay a log."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import simulate_study, write_study

from overwinter.errors import OverwinterError
from overwinter.streams.silence import find_returns
from overwinter.study.study import load_study

HOURS = {"h": 1, "d": 24, "w": 168, "y": 8760}
tasks = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 6000)), min_size=1, max_size=60)


@given(tasks, st.integers(0, 40), st.sampled_from(list(HOURS)))
def test_a_return_follows_a_silence_longer_than_the_time(tasks, count, unit):
    family, hour = np.array(tasks)[:, 0], np.array(tasks)[:, 1].cumsum()
    last, expected = {}, []
    for name, now in zip(family, hour, strict=True):
        expected.append(name in last and now - last[name] > count * HOURS[unit])
        last[name] = now
    assert find_returns(family, f"{count}{unit}", hour / 24).is_return.tolist() == expected


def test_work_that_comes_every_30_days_is_no_return_at_30d():
    day = 0.1 + 30 * np.arange(200) + 1 / 3
    assert not find_returns(np.zeros(200, int), "30d", day).is_return.any()


def study(folder, world, **parameters):
    """The report comes back after 91 days, and only two other tasks."""
    rows = ["2026-01-01,report", "2026-01-02,ticket", "2026-01-03,ticket", "2026-04-02,report"]
    lines = [f"{row},{row[11:]},about the {row[11:]}" for row in rows]
    (folder / "log.csv").write_text("\n".join(["time,family,answer,text", *lines]))
    grid = {
        "policy": ["lru", {"type": "ttl", "days": 60}],
        "schedule": {"type": "log", "path": "log.csv"},
        "budget": 1000,
        "seed": 1,
    }
    world = {"type": world, **parameters}
    return write_study(folder / "study.yaml", {"question": "?", "world": world, "grid": grid})


@pytest.mark.parametrize(
    ("world", "parameters"),
    [
        ("cases", {"embedder": "lexical"}),
        ("cycle", {"p_without": 0, "p_with": 1, "distil": 1, "rules": 2, "follow_up": 0}),
    ],
)
def test_a_study_measures_returns_by_time(tmp_path, world, parameters):
    for dormancy, expected in {"90d": [1, 0], "14w": [None, None]}.items():
        results = simulate_study(study(tmp_path, world, dormancy=dormancy, **parameters))
        assert [each.metrics["post_reactivation"] for each in results] == expected


@pytest.mark.parametrize("world", ["cases", "cycle"])
@pytest.mark.parametrize("bad", ["30", "3 months", "-1d", "d", "1e3d", -1, 2.5, True])
def test_anything_else_is_refused(tmp_path, world, bad):
    with pytest.raises(OverwinterError, match=r"yaml, line \d: world(: `dormancy` |.dormancy: )"):
        load_study(study(tmp_path, world, dormancy=bad))
