"""An agent that drives `AgentMemory` through a case log sees what the study's cell saw."""

from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest
from live.notes import POLICIES

from overwinter import AgentMemory
from overwinter.live import limits, replica
from overwinter.live.choosing import DEFAULT_POLICY, policy_maker
from overwinter.memory.searches.nearest import Nearest
from overwinter.streams.schedules.zipf import Zipf
from overwinter.worlds.cases.play import play
from overwinter.worlds.cases.simulation import Cases
from overwinter.worlds.text import SEARCHES

TASKS, BUDGET = 200, 500


@cache
def script_for(keys):
    world = Cases(embedder="lexical", keys=keys, search=Nearest)  # so that it has passages
    return world.prepare(Zipf(visit=2, visits=TASKS // 2), 0)


def in_the_cell(policy, feedback, keys, parts):
    """For each task: the notes shown, the tokens held after it, and the key of its note."""
    shown, written = [], []

    def watch(task, context, note):
        shown.append([entry.key for entry in context])
        written.append(note.key)

    search = "search" in parts and SEARCHES.find(parts["search"], Path()).cls
    world = Cases(embedder="lexical", feedback=feedback, keys=keys, **parts | {"search": search})
    record = play(world, script_for(keys), policy_maker(policy)(), BUDGET, 0, watch)
    return shown, record.held_tokens, written


@pytest.fixture
def agrees(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "CHECKPOINT_EVERY", 47)  # so after each kind of call
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(replica, "time", SimpleNamespace(time=lambda: clock.now))

    def check(policy, feedback, keys="fresh", *, restart=0, looks=False, at=None, **parts):
        shown, held, written = in_the_cell(policy, feedback, keys, parts)
        log, address = script_for(keys).log, at or (tmp_path / "m.db" if restart else None)
        memory, calls = AgentMemory(address, BUDGET, policy=policy, embedder="lexical", **parts), 0

        def call(name, *arguments, **options):
            nonlocal memory, calls
            result, calls = getattr(memory, name)(*arguments, **options), calls + 1
            if looks:
                assert memory.tokens <= BUDGET
            if restart and calls % restart == 0:
                memory.close()
                memory = AgentMemory(address, BUDGET, policy=policy, embedder="lexical", **parts)
            return result

        for now, text in enumerate(log.texts):
            clock.now, answer = log.day[now] * 86_400, log.answer_text(now)
            recall = call("recall", text)
            assert [int(note.key) for note in recall.notes] == shown[now], f"task {now}"
            helped = [note.key for note in recall.notes if note.text == answer]
            told = {"notes": {"helped": helped}, "outcome": {"success": bool(helped)}}.get(feedback)
            if told:
                call("report", recall, **told)
            # The study's own keys, since a policy may break a tie by key.
            call("remember", answer, cue=text, key=str(written[now]), answer=answer)
            assert memory.tokens == held[now]
        assert len(memory.notes()) < len(set(written))  # so the budget did bind
        memory.close()

    return check


@pytest.mark.parametrize("policy", POLICIES)
def test_every_policy_shows_the_same_notes_across_restarts(agrees, policy):
    # With feedback, a study tries each of nichemem's contexts. An agent gets only the first.
    agrees(policy, "none" if policy == "nichemem" else "notes", restart=83)


@pytest.mark.parametrize("feedback", ["notes", "outcome", "none"])
@pytest.mark.parametrize("policy", sorted({DEFAULT_POLICY, "perennial"}))
def test_with_any_feedback(agrees, policy, feedback):
    agrees(policy, feedback, restart=31)


@pytest.mark.parametrize("search", ["nearest", "distinct", "hybrid"])
@pytest.mark.parametrize(
    ("policy", "merge"), [(DEFAULT_POLICY, False), ("lru", False), ("lfu", True), ("quota", True)]
)
def test_with_any_search(agrees, policy, merge, search):
    agrees(policy, "notes", restart=83, search=search, merge=merge)


@pytest.mark.parametrize("policy", ["perennial", "s3_fifo"])
def test_with_stable_keys(agrees, policy):
    agrees(policy, "notes", "stable", restart=101)


def test_looking_between_calls_changes_nothing(agrees):
    agrees(DEFAULT_POLICY, "notes", looks=True)


@pytest.mark.integration
def test_on_postgresql(agrees, postgres):
    agrees(DEFAULT_POLICY, "notes", restart=31, at=postgres)
