"""`structural_decay` and `regime_banks`, the policies that come from the other worlds."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from overwinter import Clock, Entry, ScoredPolicy, Task
from overwinter.arrays import unit
from overwinter.memory.harness import Harness
from overwinter.memory.policies.fifo import Fifo
from overwinter.memory.policies.regime_banks import RegimeBanks
from overwinter.memory.policies.structural_decay import StructuralDecay
from overwinter.signals.router import NEW
from overwinter.streams.schedules.cyclic import Cyclic
from overwinter.streams.schedules.overlapping import Overlapping
from overwinter.worlds.cycle.simulation import Cycle

A, B, C = unit(np.random.default_rng(0).normal(size=(3, 64)))
SHORT = Cyclic(visit=15, cycles=2)


class Agent:
    """Gives a policy bare queries, all with one label."""

    def __init__(self, policy, budget=10_000):
        self.harness = Harness(
            policy, budget=budget, seed=0, top_k=8, days=[], halving_fidelity=0.6, truth=None
        )
        self.now = 0

    def ask(self, query, write=None, times=1):
        """Returns the last entry written, which takes 40 tokens and lies along the query."""
        for _ in range(times):
            task = Task(self.now, 0, query)
            (self.context,) = self.harness.ask(task)
            offers = [Entry(self.now, write, 40, 0, query, self.now)] if write else []
            self.harness.report(task, self.context, 1.0)
            self.harness.write(offers)
            self.now += 1
        return offers[0] if offers else None


def metrics(policy, schedule=SHORT, budget=4800, seed=1000, **settings):
    world = Cycle(**settings)
    return world.simulate(world.prepare(schedule, seed), policy, budget, seed).metrics


@pytest.mark.parametrize("policy", [StructuralDecay, RegimeBanks])
def test_dormant_skills_are_kept_whatever_the_labels_say(policy):
    clean = metrics(policy())
    assert clean["post_reactivation_learned"] > 0.85
    assert metrics(policy(), label_noise=1) == clean


class PlainDecay(ScoredPolicy):
    """The same score, entry by entry, from a list of all the clock's readings."""

    def start(self):
        self.times, self.context = [], None

    def learn(self, task, outcome):
        before = task.query if self.context is None else self.context
        self.context = 0.7 * before + 0.3 * task.query
        move = math.dist(before, self.context)
        self.times.append(sum(self.times[-1:]) + (move if move >= 0.25 else 0))
        self.direction = unit(self.context)
        super().learn(task, outcome)

    def score(self, entry, now):
        age = self.times[now] - self.times[entry.used_at]
        lifetime = 5 if entry.kind == "skill" else 1
        return 0.4 * entry.vector.dot(self.direction) + 0.6 * math.exp(-age / lifetime)


@given(st.integers(1, 1500), st.integers(1000, 2000))
def test_structural_decay_evicts_as_its_formula_says(budget, seed):
    policy = StructuralDecay(
        smoothing=0.3, gate=0.25, similarity=0.4, skill_lifetime=5, episode_lifetime=1, renewal=True
    )
    cell = {"schedule": Cyclic(8, 2), "budget": budget, "seed": seed, "families": 4, "drift": 0.5}
    assert metrics(policy, dormancy=10, **cell) == metrics(PlainDecay(), dormancy=10, **cell)


def test_freshness_alone_on_the_wall_clock_is_fifo():
    policy = StructuralDecay("wall", similarity=0, skill_lifetime=50, episode_lifetime=50)
    cell = {"needs": 1, "distil": 0, "budget": 160}  # one entry a task, so no two ages tie
    assert metrics(policy, **cell) == metrics(Fifo(), **cell)


def outlives_a_long_stay(policy):
    """Whether an entry outlasts one that is nearer to the context and written 50 tasks later."""
    agent = Agent(policy, budget=80)
    near = agent.ask(A, "skill")
    agent.ask(A, times=50)
    far = agent.ask(unit(A + 0.2 * B), "skill")
    agent.ask(A, "skill")
    assert near.held != far.held
    return near.held


def test_a_long_stay_ages_entries_on_the_wall_clock_and_not_on_the_structural_one():
    assert outlives_a_long_stay(StructuralDecay("structural", skill_lifetime=10))
    assert not outlives_a_long_stay(StructuralDecay("wall", skill_lifetime=10))


def test_a_subclass_can_bring_its_own_clock():
    class Stopped(Clock):
        def tick(self, before, after):
            return 0

    class Timeless(StructuralDecay):
        def make_clock(self):
            return Stopped()

    assert outlives_a_long_stay(Timeless("wall", skill_lifetime=10))


def test_a_change_opens_an_empty_bank_and_a_return_wakes_the_old_one_at_once():
    agent = Agent(RegimeBanks())
    first = agent.ask(A, "skill")
    agent.ask(A, times=20)
    agent.ask(B, times=20)
    assert agent.context == []
    agent.ask(B, "skill")
    agent.ask(A)
    assert agent.context == [first]


@pytest.mark.parametrize("schedule", [SHORT, Overlapping(cycles=1)])
def test_there_is_about_one_bank_for_each_family(schedule):
    policy = RegimeBanks()
    metrics(policy, schedule)
    assert 12 <= len(policy.router.banks) <= 15


def settled_on(*regimes, budget=10_000, **options):
    """An agent with one skill in the bank of each regime."""
    policy = RegimeBanks(skip_above=1, novelty=0.2, **options)
    agent, skills = Agent(policy, budget), []
    for regime in regimes:
        agent.ask(regime, times=8)
        skills.append(agent.ask(regime, "skill"))
    return policy, agent, skills


def test_in_doubt_the_likely_banks_share_the_context():
    policy, agent, skills = settled_on(A, B, C)
    agent.ask(unit(A + B))
    assert not policy.router.settled
    assert set(agent.context) == set(skills[:2])


@pytest.mark.parametrize(("goes_on_to", "is_kept"), [(None, True), (A, False)])
def test_what_is_written_on_trial_founds_the_new_bank_or_is_let_go(goes_on_to, is_kept):
    policy, agent, _ = settled_on(A, B)
    query = unit(C + 0.75 * A)  # just too far from A to be taken for it
    trial = agent.ask(query, "skill")
    assert not policy.router.settled
    assert policy.router.weights[NEW] > 0.5
    agent.ask(query if goes_on_to is None else goes_on_to, times=5)
    assert policy.router.settled
    assert trial.held == (trial in agent.context) == is_kept


def test_episodes_go_first_and_then_the_bank_that_has_slept_longest():
    _, agent, skills = settled_on(A, B, budget=120)
    agent.ask(A, times=8)
    episode = agent.ask(A, "episode")
    agent.ask(A, "skill")
    assert [entry.held for entry in (episode, *skills)] == [False, True, True]
    agent.ask(A, "skill")
    assert [entry.held for entry in skills] == [True, False]


def test_a_forgotten_bank_gives_its_tokens_back():
    _, agent, skills = settled_on(A, B, C, most_banks=2)
    assert [entry.held for entry in skills] == [False, True, True]
    assert agent.harness.memory.tokens == 80


def test_the_detector_skips_familiar_queries_but_sees_one_in_a_stride():
    policy = RegimeBanks(stride=10)
    agent = Agent(policy)
    agent.ask(A, times=35)
    assert policy.router.detector.steps == 4
    agent.ask(B)
    assert policy.router.detector.steps == 5


@given(st.integers(1, 600), st.integers(1, 4), st.sampled_from([2, 8, 64]), st.integers(1000, 2000))
def test_regime_banks_holds_any_budget_however_confused(budget, most_banks, dimensions, seed):
    policy = RegimeBanks(most_banks=most_banks, novelty=0.3)
    schedule = Overlapping(visit=6, cycles=1)
    found = metrics(policy, schedule, budget, seed, families=5, dimensions=dimensions)
    assert found["peak_tokens"] <= budget
    assert len(policy.router.banks) <= most_banks
