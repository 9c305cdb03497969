"""The parts of the interface that a real agent needs."""

import json
import threading
from collections import defaultdict, deque
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import numpy as np
import pytest
from memory.driving import AXES, Driver

from overwinter import Entry, Policy, Task
from overwinter.memory.codec import StateError
from overwinter.memory.ledger import PolicyError
from overwinter.memory.policies.fifo import Fifo
from overwinter.memory.policies.lru import Lru
from overwinter.memory.policies.perennial import Perennial
from overwinter.memory.policies.s3_fifo import S3Fifo
from overwinter.memory.policies.unlimited import Unlimited
from overwinter.memory.state import restore_state, save_state
from overwinter.worlds.finding import describe


def note(key, tokens=40, now=0, answer=None, used_at=None):
    entry = Entry(key, "skill", tokens, 0, AXES[key % 8], now, answer, answer=answer)
    entry.set_history(now, now if used_at is None else used_at, 0)
    return entry


def keys(driver):
    return sorted(entry.key for entry in driver.harness.memory.entries())


def test_a_task_is_read_only_since_cells_share_it():
    with pytest.raises(AttributeError):
        Task(3, 1, AXES[0], "text").text = "another"


def test_an_entry_is_found_by_its_new_vector_also_after_rows_have_moved():
    driver = Driver(Lru(), 1000)
    first, second, third = (driver.task(label=n, skills=[n])[0] for n in range(3))
    driver.policy.memory.set_vector(third, 5 * AXES[6])
    driver.policy.memory.drop(first)
    assert driver.policy.store.search(AXES[6], 1) == [third]
    assert driver.policy.store.search(AXES[1] + 0.5 * AXES[2], 1) == [second]
    assert third.vector.tolist() == AXES[6].tolist()


@pytest.mark.parametrize("vector", [np.zeros(8), np.full(8, np.nan), np.ones(7), np.eye(8)])
def test_a_vector_that_cannot_be_searched_is_refused(vector):
    driver = Driver(Lru(), 1000)
    [entry] = driver.task(skills=[1])
    with pytest.raises(PolicyError, match="8 finite numbers"):
        driver.policy.memory.set_vector(entry, vector)


class Spy(Lru):
    def start(self):
        self.events = []

    def contexts(self, task):
        self.events.append(("contexts", task.now, task.text))
        return super().contexts(task)

    def learn(self, task, outcome):
        self.events.append(("learn", task.now, task.text))
        self.outcome = outcome
        super().learn(task, outcome)

    def on_removed(self, entry):
        self.events.append(("removed", entry.key))


def test_a_late_report_puts_its_task_to_the_policy_again_without_what_has_gone():
    driver = Driver(Spy(), 1000)
    kept, gone = driver.task(skills=[1, 2])
    harness, slow, quick = driver.harness, Task(1, 0, AXES[0], "slow"), Task(2, 0, AXES[0], "quick")
    [shown] = harness.ask(slow)
    harness.ask(quick)
    harness.report(quick, [], 1.0)
    harness.remove(gone)
    harness.report(slow, shown, 1.0, helped=[kept, gone])
    harness.write([note(3, now=2)])
    assert driver.policy.events[-3:] == [
        ("removed", 2),
        ("contexts", 2, "slow"),
        ("learn", 2, "slow"),
    ]
    assert driver.policy.outcome.context == driver.policy.outcome.helped == [kept]
    assert (kept.uses, kept.used_at) == (1, 1)


def test_a_note_reaches_the_policy_at_once_with_its_task_or_alone():
    driver = Driver(Spy(), 1000)
    driver.harness.ask(Task(0, 0, AXES[0], "asked"))
    driver.harness.write([note(1)])
    assert not driver.policy.outcome.quality_known
    driver.harness.write([note(2)])
    assert driver.policy.events == [("contexts", 0, "asked"), ("learn", 0, "asked")]
    assert keys(driver) == [1, 2]


class Queue(Policy):
    """It knows nothing of removal."""

    def start(self):
        self.queue = deque()

    def learn(self, task, outcome):
        self.keep_offers(outcome)
        self.queue.extend(outcome.offers)
        while sum(entry.tokens for entry in self.queue) > self.memory.budget:
            self.memory.drop(self.queue.popleft())


def test_a_plain_policy_with_state_is_started_again_after_a_removal():
    driver = Driver(Queue(), 120)
    entries = [driver.task(skills=[key], show=[])[0] for key in range(3)]
    driver.harness.remove(entries[1])
    driver.harness.adopt([note(1, tokens=10, now=2)])
    driver.task(skills=[3], show=[])
    assert keys(driver) == [1, 2, 3]
    assert [entry.key for entry in driver.policy.queue] == [2, 1, 3]


KEEPERS = sorted(
    set(describe("cycle").policies.names())
    - {"no_memory", "belady", "clairvoyant", "oracle", "oracle_lru"}
)


@pytest.mark.parametrize("name", KEEPERS)
def test_adopting_entries_that_fit_loses_none(name):
    driver = Driver(describe("cycle").policies.find(name, Path()).cls(), 4000, days=[0] * 999)
    driver.harness.adopt([note(key, now=key * 10) for key in range(50)])
    assert keys(driver) == list(range(50))


def test_on_a_smaller_budget_adoption_keeps_what_the_policy_would():
    def kept(policy):
        driver = Driver(policy, 80)
        driver.harness.adopt([note(0, now=0, used_at=9), note(1, now=1), note(2, now=2)])
        return [entry.key for entry in policy.store]

    assert kept(Lru()) == [0, 2]
    assert kept(Fifo()) == [1, 2]


def test_s3_fifo_makes_room_when_a_key_comes_back_larger():
    driver = Driver(S3Fifo(), 120)
    driver.task(skills=[1, 2, 3])
    driver.harness.write([note(3, tokens=80, now=1)])
    assert driver.policy.store.get(3).tokens == 80
    assert driver.policy.memory.tokens == 120


def test_unlimited_looks_past_a_crowd_of_one_answer():
    driver = Driver(Unlimited(), 1, top_k=2)
    crowd = [note(8 * n, answer="same") for n in range(100)]
    driver.harness.adopt([*crowd, note(1, answer="other")])
    [context] = driver.harness.ask(Task(1, 0, AXES[0]))
    assert [entry.answer for entry in context] == ["same", "other"]


@dataclass
class Rich(Lru):
    weight: float = 1

    def start(self):
        self.table = np.zeros((2, 3))
        self.row = self.table[1]
        self.lists = defaultdict(lambda: [7])
        self.odd = [date(2026, 3, 9), b"\xff"]
        self.pair = [shared := {"n": float("inf")}, shared]


def resumed(driver, policy, budget=1000):
    again = Driver(policy, budget)
    restore_state(again.harness, save_state(driver.harness))
    return again.policy


def test_a_restored_policy_keeps_its_views_its_sharing_and_its_generator():
    driver = Driver(Rich(), 1000)
    driver.task(skills=[1])
    driver.policy.rng.random()
    policy = resumed(driver, Rich())
    policy.row += 1
    assert policy.table.tolist() == [[0, 0, 0], [1, 1, 1]]
    assert policy.odd == driver.policy.odd
    assert policy.pair[0] is policy.pair[1]
    assert (policy.pair[0], policy.lists["new"]) == ({"n": float("inf")}, [7])
    assert policy.rng.random() == driver.policy.rng.random()
    assert policy.store.get(1).held
    assert policy.memory.tokens == 40


@pytest.mark.parametrize(
    ("policy", "budget"), [(Rich(2), 1000), (Rich((1,)), 1000), (Rich(), 999), (Lru(), 1000)]
)
def test_state_is_refused_by_another_policy_parameter_or_budget(policy, budget):
    with pytest.raises(StateError, match="another policy"):
        resumed(Driver(Rich(), 1000), policy, budget)


def test_state_that_cannot_be_saved_is_named():
    driver = Driver(Lru(), 1000)
    driver.policy.lock = threading.Lock()
    with pytest.raises(StateError, match=r"lock.*`get_state`"):
        save_state(driver.harness)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda saved: saved[:200], "damaged"),
        (lambda saved: saved.replace('"format":2', '"format":3'), "another release"),
        (lambda saved: saved.replace('"_most_held"', '"_largest"'), "before the code had"),
        (
            lambda saved: saved.replace(
                'overwinter.memory.policies.perennial.life_table","LifeTable', 'subprocess","Popen'
            ),
            "no class of this policy",
        ),
    ],
)
def test_a_spoilt_state_is_refused_and_leaves_the_policy_usable(spoil, cause):
    driver, again = Driver(Perennial(), 1000), Driver(Perennial(), 1000)
    driver.task(skills=[1])
    saved = save_state(driver.harness).decode()
    assert json.loads(saved)["format"] == 2
    with pytest.raises(StateError, match=cause):
        restore_state(again.harness, spoil(saved).encode())
    again.task(skills=[2])
    assert keys(again) == [2]
