"""How an agent's tasks reach the policy, when they overlap, come late or have no report."""

import asyncio
import pickle
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from live.notes import fill, keys

from overwinter.live import journal, limits, reading
from overwinter.memory.policies.lru import Lru


class Spy(Lru):
    told = []

    def learn(self, task, outcome):
        quality = outcome.quality if outcome.quality_known else None
        self.told.append((task.text, quality, [entry.kind for entry in outcome.offers]))
        super().learn(task, outcome)


@pytest.fixture
def spied(on_file):
    Spy.told.clear()
    return on_file(10_000, policy=Spy)


def test_a_report_and_then_a_note_reach_the_policy_together_also_if_tasks_overlap(spied):
    a, b = spied.recall("a"), spied.recall("b")
    spied.report(b, success=True)
    spied.remember("of b", cue="b")
    assert spied.report(pickle.loads(pickle.dumps(a)), success=False)
    spied.remember("of a", cue="a")
    assert not spied.report(a, success=True)
    assert Spy.told == [("a", None, []), ("b", 1, ["skill"]), ("a", 0, ["skill"])]


def test_a_note_never_waits_for_its_report(spied):
    recall = spied.recall("a")
    spied.remember("of a", cue="a")
    assert Spy.told == [("a", None, ["skill"])]
    assert spied.report(recall, success=False)


@pytest.mark.parametrize("is_late", [False, True])
def test_a_note_is_an_episode_only_if_its_task_went_well_with_the_same_answer(spied, is_late):
    spied.remember("Lift the block.", answer="lift")
    for query, answer, success in (
        ("a", "lift", 1),
        ("b", "wait", 1),
        ("c", None, 1),
        ("d", "lift", 0),
    ):
        spied.report(spied.recall(f"block {query}"), success=bool(success))
        if is_late:
            spied.recall("another")
        spied.remember(f"Step {query}.", cue=f"block {query}", answer=answer)
    assert [note.kind for note in spied.notes()[1:]] == ["episode", "skill", "skill", "skill"]


def test_an_agent_that_only_recalls_still_keeps_notes_in_use(on_file):
    memory = on_file(6, top_k=1)
    used, idle = memory.remember("lift the block"), memory.remember("filler number 0")
    memory.recall("block")
    fill(memory, 1, start=1)
    assert (used in keys(memory.notes()), keys(memory.archived())) == (True, [idle])


def test_tasks_with_no_report_do_not_pile_up(spied, monkeypatch):
    monkeypatch.setattr(limits, "REPORT_WITHIN", 100)
    monkeypatch.setattr(limits, "CHECKPOINT_EVERY", 20)
    spied.report(spied.recall("first"), success=True)
    recalls = [spied.recall(f"task {n}") for n in range(300)]
    rows = spied._namespace.rows
    assert len(rows.read(lambda: rows.select("task", "questions"))) <= 101 + 20
    assert [spied.report(recalls[n], success=True) for n in (198, 199)] == [False, True]


def test_threads_and_coroutines_share_one_memory(opened):
    memory = opened(60)

    def task(n):
        recall = memory.recall(f"thread {n}")
        assert memory.report(recall, helped=recall.notes[:1])
        return memory.remember(f"answer {n}", cue=f"thread {n}")

    async def coroutine(n):
        recall = await memory.arecall(f"coroutine {n}")
        key = await memory.aremember(f"answer {n}", cue=f"coroutine {n}")
        assert await memory.areport(recall, success=False)
        return key

    async def all_coroutines():
        return await asyncio.gather(*map(coroutine, range(30)))

    with ThreadPoolExecutor(6) as pool:
        written = [*pool.map(task, range(30)), *asyncio.run(all_coroutines())]
    assert sorted(keys(memory.notes() + memory.archived())) == sorted(written)
    assert memory.tokens <= 60
    assert opened(60).notes() == memory.notes()


def test_a_note_written_after_a_pause_is_not_as_old_as_the_last_task(on_file, monkeypatch):
    expiring, start = {"type": "ttl", "days": 7}, time.time()
    memory = on_file(policy=expiring)
    old = memory.remember("printer jam")
    memory.recall("printer")
    monkeypatch.setattr(time, "time", lambda: start + 10 * 86_400)
    new = memory.remember("card declined")
    assert keys(on_file(policy=expiring).recall("card").notes) == [new]
    assert keys(memory.archived()) == [old]


def test_watching_gives_the_whole_text_of_a_note_that_the_policy_shortened(on_file):
    memory = on_file(100, policy="usage_compress", watch=True)
    texts = [f"{word} " * 40 for word in ("one", "two", "six")]
    written = list(map(memory.remember, texts))
    assert "shortened" in memory.why(written[0]).reason
    assert [note.text for note in memory.notes()] == texts
    assert memory.recall("one").notes[0].text == texts[0]


def test_the_journal_has_a_note_that_helped_and_was_evicted_before_the_report(opened, address):
    memory = opened(9, policy="fifo")
    key = memory.remember("the fix")
    found = memory.recall("a fix, please")
    fill(memory, 4)
    assert key in keys(memory.archived())
    memory.report(found, helped=[key])
    with reading.namespaces(address) as stored:
        log = stored["default"].read(lambda: journal.read(stored["default"]))
    assert [row["evidence"] for row in log if row["kind"] == "question"] == [[key]]
