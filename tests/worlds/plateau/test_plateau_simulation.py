import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import simulate_study, write_study

from overwinter import Clock
from overwinter.errors import OverwinterError
from overwinter.study.study import load_study
from overwinter.worlds.plateau.description import DESCRIPTION
from overwinter.worlds.plateau.policies.similarity_only import SimilarityOnly
from overwinter.worlds.plateau.policies.structural_embedding import StructuralEmbedding
from overwinter.worlds.plateau.policies.structural_full import StructuralFull
from overwinter.worlds.plateau.policies.wall_clock import WallClock
from overwinter.worlds.plateau.schedules.plateaus import Plateaus
from overwinter.worlds.plateau.simulation import Plateau, best, compact


class Scripted(Clock):
    """Ticks 1, but for one step."""

    def __init__(self, step, tick):
        self.odd, self.step = {step: tick}, 0

    def tick(self, before, after):
        self.step += 1
        return self.odd.get(self.step, 1.0)


def run(clock, length=20, budget=25, seed=1000, **settings):
    world = Plateau(**settings)
    return world.simulate(world.prepare(Plateaus(length), seed), clock, budget, seed)


def study(policy, length=10):
    grid = {"policy": policy, "schedule": {"type": "plateaus", "length": length}}
    return {"world": "plateau", "grid": grid | {"budget": 25, "seed": [1000]}}


def test_a_cell_reports_what_the_world_describes():
    result = run(WallClock())
    assert result.metrics.keys() == DESCRIPTION.metrics.keys()
    assert result.curves.keys() == DESCRIPTION.curves.keys()


@given(st.integers(1, 30), st.integers(1, 40), st.integers(1000, 2000))
def test_similarity_alone_keeps_as_many_of_the_nearest_as_fit(length, budget, seed):
    nearest = min(15, 4 * length)
    recall = run(SimilarityOnly(), length, budget, seed).metrics["recall"]
    assert recall == pytest.approx(min(budget / nearest, 1))


def test_freshness_alone_keeps_the_latest():
    metrics = run(WallClock(), budget=10, similarity=0, shelf_life=6).metrics
    assert (metrics["kept_age"], metrics["stale_share"]) == (4.5, 0.3)


def test_freshness_falls_to_one_over_e_in_a_fifth_of_the_clocks_total():
    curve = run(WallClock(), length=51, topics=1).curves["freshness"]
    assert (curve.x[10], curve.y[10]) == (10, pytest.approx(np.exp(-1)))


def test_ties_go_to_the_earlier():
    assert best(np.array([1.0, 2.0] * 20), 3).tolist() == [1, 3, 5]


def test_a_still_context_stops_the_clock_and_stale_memories_stay():
    world = Plateau(context_noise=0)
    history = world.prepare(Plateaus(150), 1000)
    assert (compact(world, history, StructuralEmbedding(), 25).freshness[-148:] == 1).all()
    assert world.simulate(history, StructuralEmbedding(), 25, 0).metrics["stale_share"] > 0.5
    assert world.simulate(history, WallClock(), 25, 0).metrics["stale_share"] == 0


@pytest.mark.parametrize("length", [1, 30])
def test_a_clock_that_never_ran_has_aged_nothing(length):
    result = run(StructuralFull(), length, topics=1, context_noise=0)
    assert set(result.curves["freshness"].y) == {1}


def test_a_clock_that_runs_backwards_is_reported_though_timing_ran_it_first():
    assert run(Scripted(7, -0.5)).metrics["causal"] == 0
    assert run(Scripted(7, 0.0)).metrics["causal"] == 1


@pytest.mark.parametrize("tick", [np.nan, np.inf, None])
def test_a_tick_that_is_no_number_is_refused_with_its_step(tick):
    with pytest.raises(OverwinterError, match="at step 7 is not a finite number"):
        run(Scripted(7, tick))


def test_a_tick_that_is_a_vector_is_refused():
    class Unsummed(Clock):
        def tick(self, before, after):
            return after.context - before.context

    with pytest.raises(OverwinterError, match="one number for each of the 79 steps"):
        run(Unsummed())


def test_a_clock_cannot_change_the_history_that_other_cells_share():
    class Meddler(Clock):
        def tick(self, before, after):
            after.context[0] = 0

    with pytest.raises(ValueError, match="read-only"):
        run(Meddler())


def test_a_users_clock_runs_from_its_own_file(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from overwinter import Clock\n"
        "class Hours(Clock):\n"
        "    def tick(self, before, after):\n"
        "        return 24\n"
    )
    path = write_study(tmp_path / "own.yaml", study(["mine.py:Hours", "wall_clock"]))
    mine, wall = simulate_study(path)
    assert mine.curves["freshness"].y == pytest.approx(wall.curves["freshness"].y)


def test_a_history_too_long_to_hold_is_refused_before_it_runs(tmp_path):
    with pytest.raises(OverwinterError, match="the limit is"):
        load_study(write_study(tmp_path / "long.yaml", study("wall_clock", length=10**9)))
