import numpy as np
import pytest
from worlds.cycle.cells import metrics, run

from overwinter.memory.policies.lru import Lru
from overwinter.memory.policies.no_memory import NoMemory
from overwinter.streams.schedules.cyclic import Cyclic
from overwinter.streams.schedules.zipf import Zipf
from overwinter.worlds.cycle import script
from overwinter.worlds.cycle.description import DESCRIPTION
from overwinter.worlds.cycle.simulation import Cycle

CERTAIN = {"p_with": 1, "p_without": 0, "p_stale": 0, "distil": 1}


def steps(schedule=None, **settings):
    prepared = Cycle(**settings).prepare(schedule or Cyclic(), 1000)
    return prepared.draws, list(prepared)


def test_with_no_memory_success_is_the_unaided_rate():
    assert metrics("no_memory")["overall"] == pytest.approx(0.30, abs=0.02)


def test_with_every_skill_at_hand_success_is_the_aided_rate():
    assert metrics("oracle")["active"] == pytest.approx(0.95, abs=0.015)


def test_twelve_empty_candidates_do_no_better_than_one():
    """With fresh luck for each candidate, the best of twelve would score 0.84."""

    class Twelve(NoMemory):
        def contexts(self, task):
            return [[]] * 12

    twelve = metrics(Twelve())
    assert twelve["overall"] == metrics("no_memory")["overall"]
    assert (twelve["calls_per_task"], twelve["tournament_share"]) == (12, 1)


@pytest.mark.parametrize("candidates", [1, 2])
def test_a_policy_may_give_sizes_as_numpy_numbers(candidates):
    def halving(number):
        class Halving(Lru):
            def contexts(self, task):
                return super().contexts(task) * candidates

            def learn(self, task, outcome):
                super().learn(task, outcome)
                for entry in outcome.offers:
                    self.memory.shrink(entry, number(entry.tokens // 2))

        return metrics(Halving(), Cyclic(cycles=1))

    assert halving(np.int64) == halving(np.float32) == halving(int)


def test_the_best_candidate_is_used():
    class Hedging(Lru):
        def contexts(self, task):
            return [[], *super().contexts(task)]

    assert metrics(Hedging(), **CERTAIN)["active"] > 0.95


def test_a_policys_own_randomness_leaves_the_luck_alone():
    class Restless(Lru):
        def learn(self, task, outcome):
            self.rng.random(3)
            super().learn(task, outcome)

    assert run(Restless()) == run("lru")


def test_a_cell_leaves_its_stream_as_it_found_it():
    world = Cycle()
    prepared = world.prepare(Cyclic(cycles=2), 1000)
    first, second = (world.simulate(prepared, Lru(), 4800, 1000) for _ in range(2))
    assert first == second
    with pytest.raises(ValueError, match="read-only"):
        next(iter(prepared)).task.query[0] = 0


def test_a_stream_drawn_in_blocks_is_the_same_stream(monkeypatch):
    stressed = {"clutter": 0.2, "label_noise": 0.2, "drift": 0.5, "labels": "inferred"}
    whole = run("quota", **stressed)
    monkeypatch.setattr(script, "_BLOCK", 7)
    monkeypatch.setattr(script, "_MOST_KEPT", 0)
    assert run("quota", **stressed) == whole


def test_metrics_on_a_stream_small_enough_to_count():
    """Two families of one rule, twice each. Only a first task lacks its skill."""
    tiny = {"families": 2, "rules": 1, "needs": 1, "follow_up": 0, "dormancy": 3, **CERTAIN}
    tiny |= {"active_tasks": 2, "active_window": 2}
    schedule = Cyclic(visit=4, cycles=2)
    keeps, forgets = run("oracle", schedule, **tiny), run("skills_first", schedule, 40, **tiny)
    names = ["overall", "post_reactivation", "active", "recovery_tasks", "peak_tokens"]
    assert [keeps.metrics[name] for name in names] == [14 / 16, 1, 1, 0, 2 * 40 + 16 * 80]
    assert [forgets.metrics[name] for name in names] == [12 / 16, 0.5, 1, 1, 40]
    assert forgets.curves["retention"] == ([5], [0], [2])
    assert forgets.curves["recovery"] == ([1, 2, 3, 4], [0, 1, 1, 1], [2] * 4)


def test_a_metric_with_no_tasks_to_measure_is_null():
    assert metrics("lru", Cyclic(cycles=1))["post_reactivation"] is None


def test_the_learned_metric_leaves_out_what_was_never_offered():
    found = metrics("oracle", Cyclic(visit=1, cycles=4), 10**6, families=120, **CERTAIN)
    assert found["post_reactivation_learned"] == 1
    assert found["post_reactivation"] < 0.6


def test_follow_ups_need_a_recent_episode_of_their_own_family():
    draws, played = steps(Zipf(visit=2, visits=2000), follow_up=1)
    family = draws.stream.family.tolist()
    for now, step in enumerate(played):
        recent = [t for t in range(max(now - 3, 0), now) if family[t] == family[now]]
        assert len(step.needs) == 2 + bool(recent)
        if recent:
            assert step.needs[-1].key in [played[t].episode[0] for t in recent]


def test_vectors_have_the_stated_geometry():
    """|F + 0.8 (r + r') + 0.5 n| is 1.59, so a needed skill's cosine is 1.8 / 1.59 / 1.414."""
    _, played = steps(follow_up=0, distil=1, dimensions=512)
    to_skill = np.mean([step.task.query @ step.needs[0].lesson for step in played])
    to_episode = np.mean([step.task.query @ step.episode[-1] for step in played])
    assert to_skill == pytest.approx(0.800, abs=0.01)
    assert to_episode == pytest.approx(2.78 / 1.591 / 1.811, abs=0.01)


def test_old_episodes_crowd_skills_out_only_when_retrieval_is_narrow():
    one_family = {"families": 1, "follow_up": 0, **CERTAIN}
    assert metrics("unbounded", Cyclic(cycles=40), **one_family)["overall"] < 0.7
    assert metrics("unbounded", Cyclic(cycles=40), top_k=2000, **one_family)["overall"] > 0.99


def test_label_noise_mislabels_its_share_and_changes_nothing_else():
    draws, played = steps(label_noise=0.4)
    wrong = np.mean([step.task.label for step in played] != draws.stream.family)
    assert wrong == pytest.approx(0.4 * 11 / 12, abs=0.035)
    assert run("lru", label_noise=0.4) == run("lru")


def test_inferred_labels_recover_the_families_from_the_queries():
    draws, played = steps(labels="inferred")
    labels = np.array([step.task.label for step in played])
    commonest = [np.bincount(labels[draws.stream.family == f]) for f in range(12)]
    assert sum(counts.max() for counts in commonest) / 1800 > 0.95
    assert len({counts.argmax() for counts in commonest}) == 12
    assert metrics("quota", labels="inferred", cluster_threshold=1)["overall"] < 0.35


def test_after_full_drift_a_kept_skill_does_worse_than_none_until_it_is_replaced():
    found = metrics("oracle", drift=1, return_window=1, follow_up=0, families=40, budget=10**6)
    assert found["post_reactivation"] == pytest.approx(0.05, abs=0.03)
    assert found["active"] > 0.9


def test_drift_changes_its_share_of_the_rules():
    found = metrics("oracle", Cyclic(cycles=20), drift=0.4, return_window=1, **CERTAIN)
    assert found["post_reactivation"] == pytest.approx(0.6, abs=0.06)


def test_clutter_is_offered_at_its_rate_and_never_needed():
    _, played = steps(clutter=0.3)
    clutter = {step.clutter[0] for step in played if step.clutter}
    assert len(clutter) / 1800 == pytest.approx(0.3, abs=0.03)
    assert clutter.isdisjoint(need.key for step in played for need in step.needs)


def test_only_shrinking_gives_near_misses():
    assert metrics("lru", Zipf())["near_miss_share"] == 0
    assert metrics("usage_compress", Zipf())["near_miss_share"] > 0.01


def test_a_skill_pushed_out_in_mid_visit_counts_as_lost_while_active():
    assert metrics("oracle", budget=9600)["lost_while_active"] == 0
    assert metrics("oracle_lru", budget=9600)["lost_while_active"] > 0.1


def test_probes_report_what_is_described_and_change_no_result():
    plain, probed = run("nichemem"), run("nichemem", laws=True, trace=True)
    assert probed.metrics.keys() == DESCRIPTION.metrics.keys()
    assert probed.curves.keys() == DESCRIPTION.curves.keys()
    assert plain.metrics.keys() == {n for n, m in DESCRIPTION.metrics.items() if not m.switch}
    assert probed | plain == probed


def test_the_trace_shows_each_family_with_a_store_of_its_own():
    curves = run("oracle", trace=True).curves
    assert curves["trace_store"] == curves["trace_family"]
