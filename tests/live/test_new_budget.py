"""Opening a memory with another budget, which is the step after `advise`."""

import random

import pytest

from overwinter import AgentMemory

RARE, QUERY = "Run the quarterly VAT export.", "quarterly vat filing is due"


def work(memory, count, start=0):
    """Tasks that never come again."""
    for n in range(start, start + count):
        memory.report(memory.recall(f"one-off {n}"), helped=[])
        memory.remember(f"Answer number {n}.", cue=f"one-off {n}")


@pytest.mark.parametrize("watch", [False, True])
def test_a_smaller_budget_keeps_the_note_that_had_helped(on_file, watch):
    memory = on_file(2000, policy="evergreen", top_k=1, watch=watch)
    rare = memory.remember(RARE, cue=QUERY)
    daily = memory.remember("Restart it.", cue="printer jam")
    for n in range(180):
        work(memory, 1, n)
        memory.report(memory.recall("printer jam"), helped=[daily])
        if n % 30 == 5:
            memory.report(memory.recall(QUERY), helped=[rare])
    memory.close()
    memory = on_file(100, policy="evergreen", top_k=1)
    assert 50 < memory.tokens <= 100
    assert [note.text for note in memory.recall(QUERY).notes] == [RARE]


@pytest.mark.parametrize("policy", ["evergreen", "lru", "s3_fifo", "w_tinylfu", "nichemem"])
def test_a_larger_budget_is_used_and_takes_back_what_watching_spared(on_file, policy):
    work(on_file(60, policy=policy, watch=True), 20)
    memory = on_file(600, policy=policy)
    assert len(memory.notes()) >= 18
    work(memory, 100, 20)
    assert 300 < memory.tokens <= 600


def test_a_policy_that_sized_its_parts_starts_again(tmp_path):
    for budget in 60, 600:
        with AgentMemory(tmp_path / "m.db", budget, policy="s3_fifo", embedder="lexical") as memory:
            work(memory, 5, budget)
            assert memory._space.replica.tasks.keeper.harness.policy._main_room == 0.9 * budget


@pytest.mark.parametrize("policy", ["evergreen", "perennial", "usage_compress", "quota", "lfu"])
def test_any_run_of_budgets_holds_and_loses_no_note(on_file, policy):
    draws, written = random.Random(1000), set()
    for _ in range(12):
        budget, watch = draws.choice([12, 30, 100, 400]), draws.random() < 0.3
        memory = on_file(budget, policy=policy, watch=watch)
        if not written:
            written.add(memory.remember("Be kind.", pinned=True))
        assert memory.tokens - sum(note.tokens for note in memory.would_evict()) <= budget
        assert {note.key for note in [*memory.notes(), *memory.archived()]} == written
        for _ in range(draws.randrange(15)):
            found = memory.recall(query := f"job {draws.randrange(9)}")
            written.add(memory.remember(f"Step {len(written)}.", cue=query))
            if draws.random() < 0.7:
                memory.report(found, helped=found.notes[:1])
