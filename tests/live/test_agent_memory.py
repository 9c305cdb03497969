import asyncio
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from overwinter import AgentMemory, OverwinterError, Policy, ScoredPolicy
from overwinter.live import limits
from overwinter.memory.answers import answer_of
from overwinter.memory.policies.lru import Lru
from overwinter.memory.policies.ttl import Ttl


def keys(notes):
    return [note.key for note in notes]


def fill(memory, count, start=0):
    """Notes of three tokens each."""
    return [memory.remember(f"filler number {n}") for n in range(start, start + count)]


class Distinct(Lru):
    """Declines a note that says what one of its own does."""

    def learn(self, task, outcome):
        for entry in outcome.offers:
            self.adopt(entry)

    def adopt(self, entry):
        if answer_of(entry) not in map(answer_of, self.store):
            super().adopt(entry)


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


def test_a_note_is_found_by_its_cue_and_charged_for_both(opened):
    memory = opened(top_k=1)
    key = memory.remember("lift the block", cue="card abroad")
    memory.remember("the block is a cube")
    assert keys(memory.recall("card abroad").notes) == [key]
    assert keys(memory.recall("lift the block").notes) != [key]
    assert [note.tokens for note in memory.notes()] == [5, 5]
    assert memory.tokens == 10


def test_a_note_that_cannot_fit_is_refused_and_evicts_nothing(on_file):
    memory = on_file(10)
    held = [memory.remember("one two three", pinned=True), *fill(memory, 2)]
    with pytest.raises(OverwinterError, match=r"8 tokens cannot fit.* 10, of which pinned .* 3"):
        memory.remember("word " * 8)
    assert keys(memory.notes()) == held


def test_a_pinned_note_outlasts_everything_and_is_found(opened):
    memory = opened(12)
    fill(memory, 4)
    key = memory.remember("allergic to nuts", pinned=True)
    assert memory.tokens <= 12
    fill(memory, 20)
    memory.remember("allergic to peanuts", key=key)
    fill(memory, 20)
    assert opened(12, policy="fifo").recall("peanuts").notes[0].pinned
    with pytest.raises(OverwinterError, match=r"pinned notes .* cannot be 2"):
        opened(2)
    memory.remember("allergic to peanuts", key=key, pinned=False)
    fill(memory, 4)
    assert memory.why(key).state == "archived"


def test_an_evicted_note_is_restored_even_if_the_policy_ranks_it_lowest(opened):
    class Newest(ScoredPolicy):
        def score(self, entry, now):
            return -1 if "first" in entry.text else 0

    memory = opened(6, policy=Newest)
    first = memory.remember("the first\nnote")
    fill(memory, 2)
    assert [note.text for note in memory.archived()] == ["the first\nnote"]
    memory.restore(first)
    assert first in keys(memory.notes())
    assert (len(memory.archived()), memory.tokens) == (1, 6)
    with pytest.raises(OverwinterError, match="no note 'other' in the archive"):
        memory.restore("other")


def test_a_declined_note_is_in_the_archive_with_its_reason(on_file):
    memory = on_file(policy=Distinct)
    held = [memory.remember(f"Step {n}.\nThen restart.") for n in (1, 2)]
    copy = memory.remember("Step 1.\nThen restart.", cue="it hangs")
    assert (keys(memory.notes()), keys(memory.archived())) == (held, [copy])
    assert "says the same" in str(memory.why(copy))
    with pytest.raises(OverwinterError, match="pinned=True"):
        memory.restore(copy)
    memory.restore(copy, pinned=True)
    assert keys(memory.notes()) == [*held, copy]


def test_an_outdated_text_is_never_shown_though_the_new_one_is_declined(on_file):
    memory = on_file(policy=Distinct)
    memory.remember("lives in Oslo", key="home")
    memory.remember("lives in Bergen", key="other")
    memory.remember("lives in Bergen", key="home")
    assert [note.text for note in memory.notes()] == ["lives in Bergen"]


def test_of_equal_notes_that_no_task_has_needed_the_oldest_go_first():
    with AgentMemory(None, 9, embedder="lexical") as memory:
        written = [
            memory.remember(f"filler number {n}", key=key) for n, key in enumerate("qwertyu")
        ]
        assert keys(memory.notes()) == written[-3:]


def test_a_note_that_comes_late_is_still_merged_with_its_twin():
    with AgentMemory(None, 100, embedder="lexical") as memory:
        key = memory.remember("Lift the block.")
        for query in ("card abroad", "pin lost"):
            memory.report(memory.recall(query), helped=[])
        copy = memory.remember("Lift the block.", cue="card abroad")
        assert (keys(memory.notes()), keys(memory.archived())) == ([key], [copy])


def test_a_key_that_is_given_out_replaces_no_note(on_file):
    memory = on_file()
    memory.remember("mine", key="note-2")
    assert memory.remember("another") != "note-2"
    assert len(memory.notes()) == 2


def test_watching_evicts_nothing_and_tells_what_would_go(opened):
    watching, bound = opened(9, watch=True), opened(9, namespace="bound")
    written = fill(watching, 6)
    fill(bound, 6)
    assert (keys(watching.notes()), watching.tokens, watching.archived()) == (written, 18, [])
    assert keys(watching.would_evict()) == sorted(keys(bound.archived())) == written[:3]
    assert watching.recall("filler number 0").notes[0].key == written[0]
    assert watching.why(written[0]).state == "would be evicted"
    watching.close()
    memory = opened(9)
    assert (keys(memory.notes()), sorted(keys(memory.archived()))) == (written[3:], written[:3])


def test_why_tells_when_a_note_last_helped(opened):
    memory = opened(6)
    key = memory.remember("lift the block")
    assert "has not been shown" in str(memory.why(key))
    memory.report(memory.recall("block"), helped=[key])
    memory.report(memory.recall("block"), helped=[])
    memory.recall("block")
    fill(memory, 3)
    why = memory.why(key)
    assert (why.state, why.shown, why.helped) == ("archived", 3, 1)
    assert why.written <= why.last_helped <= why.last_shown <= why.evicted
    assert "to make room" in str(why)


def test_nothing_crosses_between_namespaces(opened):
    ours, theirs = opened(6, namespace="a"), opened(100, namespace="a%")
    ours.remember("our secret", key="k")
    theirs.remember("their secret", key="k")
    fill(theirs, 10)
    assert [note.text for note in ours.recall("secret").notes] == ["our secret"]
    with pytest.raises(OverwinterError, match="same namespace"):
        theirs.report(ours.recall("secret"), success=True)
    ours.forget("k")
    assert theirs.why("k").note.text == "their secret"


@pytest.mark.parametrize(
    "text", ["'); DROP TABLE overwinter_notes; --", "%s ? \0 \ud83d \U0001f600"]
)
def test_any_text_stays_text(opened, text):
    opened(namespace=text).remember(text, cue=text, key=text)
    memory = opened(namespace=text)
    recall = memory.recall(text)
    assert [(note.key, note.text, note.cue) for note in recall.notes] == [(text, text, text)]
    assert memory.report(recall, helped=[text])
    assert memory.forget(text)


def test_overlapping_tasks_each_reach_the_policy_once(spied):
    spied.report(spied.recall("first"), success=True)
    a, b = spied.recall("a"), spied.recall("b")
    spied.report(b, success=True)
    spied.remember("of b", cue="b")
    assert spied.report(pickle.loads(pickle.dumps(a)), success=False)
    spied.remember("of a", cue="a")
    assert not spied.report(a, success=True)
    assert Spy.told == [("first", 1, []), ("b", 1, ["episode"]), ("a", 0, ["skill"])]


def test_a_note_that_comes_after_its_task_has_ended_still_has_its_kind(spied):
    spied.report(spied.recall("a"), success=True)
    spied.recall("b")
    spied.remember("of a", cue="a")
    spied.remember("of no task")
    assert [note.kind for note in spied.notes()] == ["episode", "skill"]


def test_an_agent_that_only_recalls_still_keeps_notes_in_use(on_file):
    memory = on_file(6, top_k=1)
    used, idle = memory.remember("lift the block"), memory.remember("filler number 0")
    memory.recall("block")
    fill(memory, 1, start=1)
    assert (used in keys(memory.notes()), keys(memory.archived())) == (True, [idle])


def test_tasks_with_no_report_do_not_pile_up(spied, monkeypatch):
    monkeypatch.setattr(limits, "REPORT_WITHIN", 100)
    spied.report(spied.recall("first"), success=True)
    recalls = [spied.recall(f"task {n}") for n in range(300)]
    tasks = spied._space.replica.tasks
    assert max(map(len, (tasks.pending, tasks.unlearned, tasks.by_query))) <= 101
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


def test_a_policy_is_named_in_four_ways(tmp_path):
    (tmp_path / "mine.py").write_text("from overwinter.memory.policies.ttl import Ttl as Mine")
    instance = Ttl(days=7)
    for policy in ({"type": "ttl", "days": 7}, Ttl, instance, instance, f"{tmp_path}/mine.py:Mine"):
        with AgentMemory(None, 6, policy=policy, embedder="lexical") as memory:
            assert fill(memory, 3)[1:] == keys(memory.notes())


def test_a_policy_that_breaks_the_budget_is_stopped(on_file):
    class Hoarder(Policy):
        def learn(self, task, outcome):
            self.keep_offers(outcome)

    memory = on_file(6, policy=Hoarder)
    held = fill(memory, 2)
    with pytest.raises(OverwinterError, match=r"call was undone.*over its budget"):
        fill(memory, 1)
    assert keys(memory.notes()) == held


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"budget": 0}, "`budget` must be a whole number from 1"),
        ({"budget": "9"}, "`budget` must be"),
        ({"top_k": 1.5}, "`top_k` must be"),
        ({"policy": "lur"}, "Did you mean 'lru'"),
        ({"policy": "belady"}, "only in studies"),
        ({"policy": "unlimited"}, "only in studies"),
        ({"policy": {"type": "ttl", "day": 1}}, "cannot make the policy Ttl.*'day'"),
        ({"policy": {"type": "ttl", "days": -1}}, "`days` must be a number, above 0"),
        ({"policy": int}, "`policy` must be"),
        ({"embedder": "lexcal"}, "Did you mean 'lexical'"),
        ({"namespace": ""}, "namespace is empty"),
    ],
)
def test_a_bad_setting_is_refused_before_a_file_is_made(on_file, tmp_path, options, said):
    with pytest.raises(OverwinterError, match=said):
        on_file(**options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda m: m.remember("x" * 100_001), "limit is 100,000"),
        (lambda m: m.remember("x", key="k" * 501), "limit is 500"),
        (lambda m: m.remember(" "), "is empty"),
        (lambda m: m.remember(b"x"), "must be a string"),
        (lambda m: m.remember("x", kind="fact"), "'skill' or 'episode'"),
        (lambda m: m.remember("one too many"), "at most 2 notes"),
        (lambda m: m.recall(None), "must be a string"),
        (lambda m: m.report(m.recall("x")), "needs `helped`, or `success`"),
        (lambda m: m.report(m.recall("x"), helped="note-1"), "a list of keys"),
        (lambda m: m.report(m.recall("x"), helped=["other"]), "not the key of a note that"),
        (lambda m: m.report(m.recall("x"), success="no"), "True or False"),
        (lambda m: m.close() or m.recall("x"), "has been closed"),
    ],
)
def test_a_bad_call_is_refused_and_loses_nothing(on_file, monkeypatch, call, said):
    monkeypatch.setattr(limits, "MOST_NOTES", 2)
    held = fill(memory := on_file(), 2)
    with pytest.raises(OverwinterError, match=said):
        call(memory)
    assert keys(on_file().notes()) == held


def test_it_loads_none_of_the_workflows_libraries(tmp_path):
    script = """
import sys
from overwinter import AgentMemory
with AgentMemory("agent.db", 100, embedder="lexical") as memory:
    memory.report(memory.recall("a"), helped=[])
    memory.forget(memory.remember("b", cue="a"))
print(*{name.partition(".")[0] for name in sys.modules} - sys.stdlib_module_names)
"""
    said = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    loaded = {name for name in said.split() if not name.startswith("_")}
    assert loaded - {"annotated_types", "typing_extensions", "cython_runtime"} == {
        "numpy",
        "overwinter",
    }
