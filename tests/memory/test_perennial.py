"""Each part of `perennial`, by hand where that is short, and otherwise in the `cycle` world."""

import numpy as np
import pytest

from overwinter import Entry, Task
from overwinter.arrays import unit
from overwinter.memory.harness import Harness
from overwinter.memory.policies.perennial import Perennial
from overwinter.memory.policies.perennial.life_table import History, LifeTable
from overwinter.memory.policies.skills_first import SkillsFirst
from overwinter.streams.schedules.cyclic import Cyclic
from overwinter.streams.schedules.zipf import Zipf
from overwinter.worlds.cycle.simulation import Cycle

AXES = np.eye(64)
SEED = 1000


def overall(budget, policy=None, schedule=None, **settings):
    world = Cycle(**settings)
    script = world.prepare(schedule or Cyclic(), SEED)
    return world.simulate(script, policy or Perennial(), budget, SEED).metrics["overall"]


class Agent:
    """A skill's key is its axis. `common` is added to every vector, to squeeze the cosines."""

    def __init__(self, budget, top_k=8, common=0.0):
        self.policy, self.now, self.common = Perennial(), 0, common * AXES[-1]
        self.harness = Harness(
            self.policy, budget=budget, seed=0, top_k=top_k, days=[], halving_fidelity=1, truth=None
        )

    def task(self, topic, lessons=(), quality=1.0, episode=False):
        task = Task(self.now, None, unit(AXES[topic] + self.common))
        (context,) = self.harness.ask(task)
        offers = [
            Entry(key, "skill", 10, None, unit(AXES[key % 63] + self.common), self.now)
            for key in lessons
        ]
        if episode:
            offers.append(Entry(-1 - self.now, "episode", 10, None, task.query, self.now))
        self.harness.report(task, context, quality)
        self.harness.write(offers)
        self.now += 1
        return context

    def needs(self, key):
        return self.policy._evictor.skills[key].needs

    def held(self, kind):
        return {entry.key for entry in self.policy.store if entry.kind == kind}


@pytest.mark.parametrize("common", [0, 5])
def test_only_a_near_skill_in_a_task_that_went_well_counts_as_needed(common):
    agent = Agent(100, common=common)
    agent.task(0, lessons=[0, 1])
    assert (agent.needs(0), agent.needs(1)) == (1, 0)
    assert len(agent.task(0)) == 2
    assert (agent.needs(0), agent.needs(1)) == (2, 0)
    agent.task(0, quality=0)
    assert agent.needs(0) == 2


def test_a_skill_that_is_taught_again_was_needed_and_resumes_its_history():
    agent = Agent(10)
    agent.task(0, lessons=[0, 1])
    assert agent.held("skill") == {0}
    agent.harness.resize(20)
    agent.task(0, lessons=[1])
    assert agent.needs(1) == 1


def test_skills_on_probation_do_not_displace_dormant_ones():
    assert overall(4800, clutter=0.5) > overall(4800) - 0.005
    assert overall(4800, SkillsFirst(), clutter=0.5) < overall(4800) - 0.05


def test_it_learns_to_hold_skills_through_a_cycle_that_is_larger_than_memory():
    assert overall(2400) > overall(2400, SkillsFirst()) + 0.025


def test_it_drops_skills_that_a_silence_makes_stale_but_only_if_they_do_harm():
    for budget in (4800, 10**6):  # even with room to spare
        assert overall(budget, drift=1) > overall(4800, SkillsFirst(), drift=1) + 0.02
    # The same drift is worth bearing in one world and not in the other.
    assert overall(4800, drift=0.5) > overall(4800, SkillsFirst(), drift=0.5) - 0.005
    able = {"drift": 0.5, "p_without": 0.85}
    assert overall(4800, **able) > overall(4800, SkillsFirst(), **able) + 0.025


def test_the_line_between_skills_and_episodes_moves_with_what_skills_are_worth():
    def episodes_held(topics):
        agent = Agent(100)
        for now in range(300):
            topic = now % topics
            lacking = {topic} - agent.held("skill")
            agent.task(topic, [*lacking, 40 + 63 * now], quality=1 - len(lacking), episode=True)
        return len(agent.held("episode"))

    assert episodes_held(topics=2) > episodes_held(topics=9)


def test_the_latest_episodes_outlast_weak_skills():
    assert overall(2400, follow_up=0.8) > overall(2400, SkillsFirst(), follow_up=0.8) + 0.03


def test_episodes_take_under_half_of_the_context_and_old_ones_a_single_place():
    agent = Agent(10_000)
    agent.task(1, lessons=range(1, 11))
    for _ in range(20):
        context = agent.task(0, episode=True)
    assert [entry.kind for entry in context] == 3 * ["episode"] + 5 * ["skill"]
    for _ in range(10):
        context = agent.task(0)
    assert [entry.kind for entry in context] == ["episode"] + 7 * ["skill"]


def test_a_memory_of_a_few_skills_follows_the_work():
    assert overall(300) > overall(300, SkillsFirst()) - 0.02


def test_what_it_notes_outside_the_store_stays_in_proportion_to_the_store():
    agent = Agent(200)
    for now in range(1500):
        agent.task(now % 7, lessons=[now], episode=True)
    assert 20 < len(agent.policy._evictor.ghosts) <= 3 * 20
    assert len(agent.policy._evictor._ranking) <= 2 * 20
    assert agent.policy._evictor.skills.keys() == agent.held("skill")


def test_it_has_no_unit_of_size_and_reads_no_label():
    usual = overall(2400, schedule=Zipf(visits=100), clutter=0.3)
    other = {"skill_tokens": 5, "episode_tokens": 10, "label_noise": 1, "clutter": 0.3}
    assert overall(300, schedule=Zipf(visits=100), **other) == usual


def test_old_evidence_fades_so_that_a_past_drift_is_not_held_against_skills_for_ever():
    agent = Agent(100)
    table, dormant = agent.policy._evictor._table, History(0, 1)
    for found, quality in (("sound", 1), ("missing", 0.5), ("stale", 0)):
        table.count_task([found], quality)
    for _ in range(20):
        table.count_need(dormant, 200, "stale")
    table.refit([], 0, persistence=1)
    assert table.worth(dormant, 200) < 0
    assert table.worth(dormant, 2000) < 0  # a longer silence is presumed no better
    for _ in range(200):
        agent.task(0)
    assert table.worth(dormant, 200) > 0


def test_an_empty_table_ranks_by_recency_with_probation_below():
    table = LifeTable()
    worths = [table.worth(History(0, 1), silence) for silence in (1, 10, 100, 1000)]
    assert worths == sorted(set(worths), reverse=True)
    assert table.worth(History(0, 0), 10) < table.worth(History(0, 1), 10)


def test_silences_that_have_not_ended_count_against_their_level():
    table = LifeTable()
    before = table.worth(History(0, 0), 10)
    table.refit(50 * [History(0, 0)], 100, persistence=1)
    assert table.worth(History(0, 0), 10) < before / 4
