"""Opening a memory with another budget, which is the step after `advise`."""

import math
import random

import pytest
from live.notes import POLICIES, fill, keys

from overwinter import AgentMemory, OverwinterError
from overwinter.memory.policies.lru import Lru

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
            assert memory._namespace.replica.index.harness.policy._main_room == 0.9 * budget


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


@pytest.mark.parametrize("policy", POLICIES)
def test_pinned_notes_can_take_the_whole_budget(on_file, policy):
    memory = on_file(60, policy=policy)
    for topic in ["card", "refund", "travel", "password"] * 10:  # so that modules come to differ
        found = memory.recall(topic)
        memory.remember(f"{topic} {found.task}", cue=topic)
        memory.report(found, helped=found.notes[:1])
    pins = [memory.remember(f"pinned number {n}", pinned=True) for n in range(20)]
    memory.report(memory.recall("card"), helped=[])
    memory.recall("refund")
    assert (sorted(keys(memory.notes())), memory.tokens) == (sorted(pins), 60)


def test_a_larger_budget_first_takes_back_the_spared_note_that_helped(opened):
    memory = opened(30, watch=True, top_k=1)
    fill(memory, 20)
    rare = memory.remember(RARE, cue=QUERY)
    fill(memory, 40, start=20)
    assert rare in keys(memory.would_evict())
    memory.report(memory.recall(QUERY), helped=[rare])
    assert rare in keys(opened(60, top_k=1).notes())


def test_a_declined_copy_stays_declined_when_the_bound_is_turned_on(on_file):
    memory, written = on_file(100, policy="evergreen", watch=True), []
    for query in QUERY, "vat again":
        memory.report(memory.recall(query), helped=[])
        written.append(memory.remember(RARE, cue=query, answer="vat"))
    memory = on_file(200, policy="evergreen")
    assert keys(memory.notes()) == written[:1]
    assert "says the same" in memory.why(written[1]).reason


def test_a_users_policy_that_starts_again_at_a_removal_takes_a_smaller_budget(on_file):
    class Started(Lru):
        def start(self):
            self.seen = []

    memory = on_file(200, policy=Started)
    small = fill(memory, 2)
    large = [memory.remember(f"{word} " * 30) for word in ("one", "two")]
    memory = on_file(10, policy=Started)
    assert (keys(memory.notes()), sorted(keys(memory.archived()))) == (small, large)


@pytest.mark.parametrize("policy", ["lru", "s3_fifo"])
def test_a_budget_that_would_overflow_the_archive_is_refused(opened, policy):
    written = fill(opened(100, policy=policy, archive=5), 20)
    with pytest.raises(OverwinterError, match=r"the archive holds 5\. None was moved"):
        opened(10, policy=policy, archive=5)
    assert keys(opened(100, policy=policy, archive=5).notes()) == written


@pytest.mark.parametrize("bound", [0, 5])
def test_a_smaller_budget_pushes_nothing_out_of_a_full_archive(opened, bound):
    memory = opened(30, archive=bound)
    fill(memory, 20)
    before = memory.notes(), memory.archived()
    with pytest.raises(OverwinterError, match="None was moved"):
        opened(27)
    assert (opened(30).notes(), opened(30).archived()) == before


@pytest.mark.parametrize("policy", ["evergreen", "lru", "s3_fifo"])
def test_the_right_budget_undoes_a_mistyped_one(opened, policy):
    fill(opened(300, policy=policy), 120)
    held = opened(300, policy=policy).notes()
    assert len(opened(30, policy=policy).notes()) == 10
    assert opened(300, policy=policy).notes() == held


def test_a_bound_is_kept_in_the_file_until_it_is_lifted(opened):
    opened(9, archive=2).close()
    fill(opened(9), 10)
    assert len(opened(9).archived()) == 2
    written = fill(opened(9, archive=math.inf), 10, start=10)
    assert set(written[:7]) <= set(keys(opened(9).archived()))


@pytest.mark.parametrize("other", [{"top_k": 1}, {"budget": 50}, {"policy": "fifo"}])
def test_a_report_counts_beside_an_opener_with_other_settings(opened, other):
    one, another = opened(), opened(**other)
    key = fill(one, 3)[0]
    recall = one.recall("filler number 0")
    assert len(another.recall("filler").notes) == other.get("top_k", 3)
    assert one.report(recall, helped=[key])
    assert another.why(key).helped == 1


def test_closing_the_process_with_the_old_budget_evicts_nothing(opened):
    old = opened(30)
    fill(old, 60)
    new = opened(300)
    fill(new, 50, start=60)
    held = new.notes()
    old.close()
    assert new.notes() == held


def test_a_task_that_lacks_its_report_outlives_a_new_budget_beside_a_pin(on_file):
    memory = on_file(200)
    pin = memory.remember("Be kind.", pinned=True)
    fill(memory, 30)
    recall = memory.recall(QUERY)
    rare = memory.remember(RARE, cue=QUERY)
    other = on_file(30)
    assert {pin, rare} <= set(keys(other.notes()))
    assert other.tokens <= 30
    assert other.report(recall, success=True)
