import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from memory.driving import Driver

from overwinter import Entry, Policy, ScoredPolicy
from overwinter.memory.ledger import PolicyError
from overwinter.memory.policies.lru import Lru
from overwinter.memory.policies.unbounded import Unbounded


class Hoarder(Policy):
    def learn(self, task, outcome):
        self.keep_offers(outcome)


def test_the_budget_binds_at_the_end_of_a_task():
    driver = Driver(Hoarder(), budget=120)
    driver.task(skills=[1], episode=2)
    with pytest.raises(PolicyError, match="160 tokens after task 1, over its budget of 120"):
        driver.task(skills=[3])


def test_the_budget_covers_all_of_a_policys_stores():
    class Spreader(Policy):
        def learn(self, task, outcome):
            self.keep_offers(outcome, self.memory.new_store())

    driver = Driver(Spreader(), budget=100)
    driver.task(episode=1)
    with pytest.raises(PolicyError, match="over its budget"):
        driver.task(episode=2)


def test_a_policy_declared_to_have_no_budget_may_pass_it():
    driver = Driver(Unbounded(), budget=1)
    driver.task(skills=[1], episode=2)
    assert driver.harness.peak_tokens == 120


def test_a_dropped_entry_can_be_neither_shown_nor_put_back():
    driver = Driver(Lru(), budget=80)
    (dropped,) = driver.task(episode=1)
    driver.task(episode=2, show=[])
    with pytest.raises(PolicyError, match="not on offer"):
        driver.policy.store.add(dropped)
    driver.policy.contexts = lambda task: [[dropped]]
    with pytest.raises(PolicyError, match="does not hold"):
        driver.task()


def test_an_entry_from_another_cell_cannot_be_shown():
    (foreign,) = Driver(Lru(), budget=80).task(episode=1)
    driver = Driver(Lru(), budget=80)
    driver.policy.contexts = lambda task: [[foreign]]
    with pytest.raises(PolicyError, match="does not hold"):
        driver.task()


def test_a_context_has_at_most_top_k_entries():
    driver = Driver(Lru(), budget=999, top_k=2)
    entries = driver.task(skills=[1, 2, 3])
    driver.policy.contexts = lambda task: [entries]
    with pytest.raises(PolicyError, match="showed 3 entries"):
        driver.task()


@pytest.mark.parametrize("wrong", [lambda held: held, lambda held: [], lambda held: None])
def test_contexts_of_the_wrong_shape_are_explained(wrong):
    driver = Driver(Lru(), budget=999)
    held = driver.task(skills=[1])
    driver.policy.contexts = lambda task: wrong(held)
    with pytest.raises(PolicyError, match="list of one or more lists of entries"):
        driver.task()


def test_shrinking_costs_the_same_in_one_step_or_two_and_cannot_be_undone():
    driver = Driver(Lru(), budget=999)
    stepwise, at_once = driver.task(skills=[1, 2])
    memory = driver.policy.memory
    memory.shrink(stepwise, 20)
    memory.shrink(stepwise, 10)
    memory.shrink(at_once, 10)
    assert [stepwise.fidelity, at_once.fidelity] == pytest.approx([0.36, 0.36])
    assert memory.tokens == 20
    with pytest.raises(PolicyError):
        memory.shrink(stepwise, 40)
    with pytest.raises(AttributeError):
        stepwise.fidelity = 1.0


def test_the_truth_and_the_future_are_closed_to_an_ordinary_policy():
    driver = Driver(Lru(), budget=999, truth=object())
    driver.task()
    with pytest.raises(PolicyError, match="privilege"):
        _ = driver.policy.truth
    with pytest.raises(PolicyError, match="day of task 1"):
        driver.policy.memory.day(1)


def test_a_fresh_skill_replaces_the_old_one_in_its_store():
    driver = Driver(Lru(), budget=999)
    (old,) = driver.task(skills=[7])
    (fresh,) = driver.task(skills=[7])
    assert (old.held, list(driver.policy.store), driver.policy.memory.tokens) == (
        False,
        [fresh],
        40,
    )


def test_a_use_is_counted_once_however_often_the_context_repeats_it():
    driver = Driver(Lru(), budget=999)
    (skill,) = driver.task(skills=[1])
    driver.task(show=[skill, skill])
    assert (skill.uses, skill.used_at, skill.written_at) == (1, 1, 0)


@pytest.mark.parametrize(("score", "message"), [(float("nan"), "NaN"), (None, "returned None")])
def test_a_score_that_cannot_be_ranked_is_an_error(score, message):
    class Broken(ScoredPolicy):
        def score(self, entry, now):
            return score

    with pytest.raises(PolicyError, match=message):
        Driver(Broken(), budget=40).task(skills=[1, 2])


@given(st.integers(0, 999), st.integers(1, 300), st.integers(1, 12))
def test_search_gives_the_nearest_entries_after_any_adds_and_drops(seed, size, count):
    rng = np.random.default_rng(seed)
    driver = Driver(Unbounded(), budget=1)
    store, vectors = driver.policy.store, rng.normal(size=(size, 8))
    for key, vector in enumerate(vectors):
        offer = Entry(key, "skill" if key % 3 else "episode", 1, 0, vector, key)
        driver.harness.write([offer])
        if rng.random() < 0.3:
            driver.policy.memory.drop(list(store)[rng.integers(len(store))])
    query = rng.normal(size=8)
    by_hand = sorted(store, key=lambda entry: -entry.vector @ query)[:count]
    assert store.search(query, count) == by_hand
    assert store.tokens == len(store) == driver.policy.memory.tokens
