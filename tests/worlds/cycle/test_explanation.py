from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from overwinter.streams.schedules.cyclic import Cyclic
from overwinter.worlds.cycle.description import DESCRIPTION
from overwinter.worlds.cycle.explanation import explain
from overwinter.worlds.cycle.play import ABSENT, harness_for, play
from overwinter.worlds.cycle.schedules.log import Log
from overwinter.worlds.cycle.simulation import Cycle

ONE_SKILL = {"rules": 1, "needs": 1, "distil": 1, "follow_up": 0}


def policy(name):
    return DESCRIPTION.policies.find(name, Path()).cls()


def test_each_loss_has_its_time_and_the_tasks_that_missed_it():
    # There is room for two skills, and three families come in turn.
    world = Cycle(families=3, **ONE_SKILL)
    seen = explain(world, Cyclic(visit=1, cycles=2), policy("skills_first"), 80, 1000)
    assert seen.held.sum(axis=0).tolist() == [1, 2, 2, 2, 2, 2]
    assert seen.skill_tokens.tolist() == seen.tokens.tolist() == [40, 80, 80, 80, 80, 80]
    for family, time, missed_at in seen.losses:
        assert (seen.held[family, time - 1], seen.held[family, time]) == (1, 0)
        assert missed_at == ([family + 3] if time < family + 3 else [])
    assert seen.losses[0].time == 2


def test_a_skill_that_expires_as_its_task_begins_is_lost_and_not_unretrieved(tmp_path):
    (tmp_path / "log.csv").write_text("time,family\n2024-01-01,a\n2024-06-01,a\n")
    seen = explain(Cycle(**ONE_SKILL), Log(tmp_path / "log.csv"), policy("ttl"), 4800, 1000)
    assert (seen.losses, seen.unretrieved, seen.when(1)) == ([(0, 1, [1])], 0, "2024-06-01")


@given(
    st.sampled_from(DESCRIPTION.policies.names()), st.integers(40, 3000), st.integers(1000, 2000)
)
def test_every_absent_skill_of_the_real_cell_is_accounted_for(name, budget, seed):
    world = Cycle(families=4, distil=1, follow_up=0, label_noise=0.2, clutter=0.2)
    schedule = Cyclic(visit=10, cycles=2)
    script = world.prepare(schedule, seed)
    harness = harness_for(world, script.draws, policy(name), budget, seed)
    absent = play(world, script, harness).found.count(ABSENT)
    never_learned = len(np.unique(script.draws.rules))

    seen = explain(world, schedule, policy(name), budget, seed)
    assert seen.missed.sum() + seen.unretrieved == absent - never_learned
    assert seen.needs == script.draws.rules.size - never_learned
    assert seen.tokens.max() == harness.peak_tokens


def test_a_shrunken_skill_counts_by_its_fidelity():
    world = Cycle(families=2, **ONE_SKILL)
    seen = explain(world, Cyclic(visit=30, cycles=1), policy("usage_compress"), 1600, 1000)
    assert np.unique(seen.held[0]) == pytest.approx([0, 0.36, 0.6, 1])
