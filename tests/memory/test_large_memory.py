"""The shortcuts that keep a task cheap in a large memory give what a full scan would."""

import math
import random

import numpy as np
import pytest
from memory.driving import Driver

from overwinter.arrays import on_grid, unit
from overwinter.memory.entry import Entry
from overwinter.memory.indexed import IndexedSet
from overwinter.memory.policies import perennial
from overwinter.memory.policies.clairvoyant import Clairvoyant
from overwinter.memory.policies.quota import Quota
from overwinter.memory.policies.unlimited import Unlimited
from overwinter.streams.schedules.cyclic import Cyclic
from overwinter.worlds.cycle.simulation import Cycle

SEED = 1000


def result(policy, budget, **settings):
    world = Cycle(**settings)
    return world.simulate(world.prepare(Cyclic(visit=10, cycles=3), SEED), policy, budget, SEED)


@pytest.mark.parametrize("size", [1, 7, 100, 1000])  # each way of picking the best
@pytest.mark.parametrize("count", [-2, 0, 1, 3, 50])
def test_of_notes_with_the_same_text_the_latest_written_is_found_first(size, count):
    rng = np.random.default_rng(SEED)
    vectors = on_grid(unit(rng.standard_normal((1 + size // 4, 384))))
    texts, times = rng.integers(len(vectors), size=size), rng.permutation(size).tolist()
    notes = [
        Entry(now, "skill", 1, 0, vectors[text], now, f"text {text}")
        for now, text in zip(times, texts, strict=True)
    ]
    driver = Driver(Unlimited(), 1)
    driver.harness.adopt(notes)
    for query in vectors[:20]:
        order = sorted(notes, key=lambda n: (-math.fsum(n.vector * query), -n.written_at))
        assert driver.policy.store.search(query, count) == order[: max(count, 0)]


@pytest.mark.parametrize(("bits", "precision"), [(26, np.float64), (11, np.float32)])
@pytest.mark.parametrize("width", [2, 384, 3072])
def test_cosines_on_the_grid_are_exact(bits, precision, width):
    given = unit(np.random.default_rng(SEED).standard_normal((30, width))).astype(precision)
    rounded = on_grid(given, bits)
    whole = (rounded * 2**bits).astype(np.int64)
    assert np.abs(rounded - given).max() <= 2.0 ** -(bits + 1)
    vectors = rounded.astype(precision)
    assert np.array_equal((vectors @ vectors.T).astype(float) * 4**bits, whole @ whole.T)


def test_an_indexed_set_keeps_the_order_of_a_dictionary():
    rng, indexed, plain = random.Random(SEED), IndexedSet(), {}
    for _ in range(2000):
        item = rng.randrange(20)
        plain.pop(item, None)
        if rng.random() < 0.6:
            indexed.add(item)
            plain[item] = None
        else:
            indexed.discard(item)
        assert indexed.items == list(plain)


@pytest.mark.parametrize("top_k", [1, 3, 8])
def test_perennial_shows_the_same_without_ranking_every_episode(monkeypatch, top_k):
    ranking_all = result(perennial.Perennial(), 12_000, top_k=top_k)
    monkeypatch.setattr(perennial.searching, "_MANY_EPISODES", 0)
    assert result(perennial.Perennial(), 12_000, top_k=top_k) == ranking_all


def test_clairvoyant_evicts_the_largest_wait_times_size():
    evicted = []

    class Checked(Clairvoyant):
        def _evict(self, entry):
            if self.memory.excess:
                now, needs = self.memory._ledger.now, self._next_need
                assert entry is max(needs, key=lambda note: (needs[note] - now) * note.tokens)
                evicted.append(entry.tokens)
            super()._evict(entry)

    result(Checked(), 1000)
    assert set(evicted) == {40, 80}


def test_quota_counts_each_stores_tokens_after_a_removal_from_outside():
    driver = Driver(Quota(), budget=200)
    first = driver.task(label=0, skills=[1, 2, 3])
    second = driver.task(label=1, skills=[4, 5])
    driver.harness.remove(first[0])
    driver.harness.remove(first[1])
    driver.task(label=2, skills=[6])
    driver.task(label=3, skills=[7])
    driver.task(label=4, skills=[8])
    assert first[2].held
    assert sum(entry.held for entry in second) == 1
