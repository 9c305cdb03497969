"""The world, with real embeddings and a stub in the model's place."""

from pathlib import Path

import numpy as np
import pytest
from support import simulate_study, write_study

from overwinter import Policy
from overwinter.errors import OverwinterError
from overwinter.memory.ledger import PolicyError
from overwinter.models import recorded
from overwinter.streams.schedules.cyclic import Cyclic
from overwinter.worlds.cycle.simulation import Cycle
from overwinter.worlds.finding import describe
from overwinter.worlds.quirks.simulation import Quirks

pytestmark = pytest.mark.usefixtures("embedder", "stub")

QUIRKS = describe("quirks")
SHORT = Cyclic(visit=5, cycles=2)
WORLD = {"model": "stub", "revision": "one", "families": 3, "dormancy": 5}


def metrics(policy, budget=100, **settings):
    if isinstance(policy, str):
        policy = QUIRKS.policies.find(policy, Path()).cls()
    world = Quirks(**WORLD, **settings)
    result = world.simulate(world.prepare(SHORT, 1000), policy, budget, 1000)
    assert result.metrics.keys() == QUIRKS.metrics.keys()
    assert result.curves.keys() == QUIRKS.curves.keys()
    return result.metrics


def test_the_policies_are_those_of_cycle_and_each_runs_within_its_budget_and_its_calls(stub):
    assert QUIRKS.policies is describe("cycle").policies
    for name in QUIRKS.policies.names():
        policy, before = QUIRKS.policies.find(name, Path()).cls(), len(stub.requests)
        measured = metrics(policy, clutter=0.2, label_noise=0.2)
        assert measured["peak_tokens"] <= 100 or policy.privilege == "no budget"
        most = QUIRKS.model_use(Quirks(**WORLD), SHORT, policy).most_calls
        assert len(stub.requests) - before <= 30 * measured["calls_per_task"] <= most


def test_a_seed_meets_the_same_tools_in_the_same_order_as_in_cycle():
    ours = Quirks(**WORLD).prepare(SHORT, 1001).draws
    assert np.array_equal(ours.rules, Cycle(3, rules=2, needs=1).prepare(SHORT, 1001).draws.rules)


def test_success_comes_from_the_reply_alone(stub, monkeypatch, tmp_path):
    kept = metrics("quota", 200)
    assert (kept["success_with_note"], kept["success_without_note"]) == (1, 0)
    assert kept["post_reactivation"] > metrics("lru", 60)["post_reactivation"]
    monkeypatch.setenv("OVERWINTER_MODEL_CACHE", str(tmp_path / "another"))
    stub.answer = lambda _: "I cannot help with that."
    assert metrics("quota", 200)["success_with_note"] == 0


def test_the_guessable_share_sets_unaided_success():
    unaided = [metrics("no_memory", guessable=share)["overall"] for share in (0, 0.5, 1)]
    assert unaided[0] == 0 < unaided[1] < unaided[2] == 1


def test_drift_outdates_a_note_and_one_failure_mends_it():
    measured = metrics("quota", 200, drift=1)
    assert measured["success_with_stale_note"] == 0
    assert measured["overall"] == pytest.approx(1 - 12 / 30)  # 6 tools, met afresh twice


class Halving(Policy):
    def learn(self, task, outcome):
        for entry in outcome.offers[:-1]:
            self.store.add(entry)
            self.memory.shrink(entry, entry.tokens // 2)


def test_shrinking_a_note_cuts_its_text(stub):
    assert metrics(Halving())["success_with_cut_note"] == 0
    shown = stub.requests[-1]["messages"][-1]["content"]
    assert " needs " in shown
    assert '".' not in shown


class Reading(Policy):
    """Finds a note by its words alone."""

    def contexts(self, task):
        return [[note for note in self.store if f"call {note.text.split()[0]}(" in task.text]]

    def learn(self, task, outcome):
        for entry in outcome.offers[:-1]:
            self.store.add(entry)


def test_a_policy_can_read_tasks_and_entries():
    assert metrics(Reading())["overall"] == pytest.approx(1 - 6 / 30)  # each tool fails once


class TwoContexts(Halving):
    def contexts(self, task):
        return [[], self.store.search(task.query)]


def test_a_policy_must_own_up_to_its_calls():
    with pytest.raises(PolicyError, match="most_contexts"):
        metrics(TwoContexts())


def test_a_call_that_fails_fails_the_cell(stub):
    stub.faults = [lambda handler: handler.send({}, 400)]
    with pytest.raises(OverwinterError, match="400"):
        metrics("lru")


def test_a_model_that_thinks_aloud_scores_as_one_that_does_not(stub, monkeypatch, tmp_path):
    plain = metrics("quota", 200)
    monkeypatch.setenv("OVERWINTER_MODEL_CACHE", str(tmp_path / "another"))
    answer = stub.answer
    stub.answer = lambda messages: f'<think>{answer(messages)[:-4]}")?</think>{answer(messages)}'
    assert metrics("quota", 200) == plain
    assert plain["success_with_note"] == 1


def test_a_studys_settings_reach_the_server_and_its_replies_replay_it(stub, tmp_path, monkeypatch):
    world = {"type": "quirks", **WORLD, "thinking_tokens": 100, "request": {"temperature": None}}
    grid = {"policy": "lru", "schedule": {"type": "cyclic", "visit": 3, "cycles": 1}}
    study = {"world": world, "grid": grid | {"budget": 100, "seed": 1}}
    path = write_study(tmp_path / "tiny.yaml", study)
    with recorded.recording() as replies:
        (first,) = simulate_study(path)
    assert {(r["max_tokens"], "temperature" in r) for r in stub.requests} == {(124, False)}
    recorded.write_replies(tmp_path / "replies.jsonl", replies)
    monkeypatch.delenv("OVERWINTER_MODEL_URL")
    monkeypatch.setenv("OVERWINTER_MODEL_CACHE", str(tmp_path / "empty"))
    with recorded.recording(tmp_path / "replies.jsonl"):
        assert simulate_study(path)[0].metrics == first.metrics


@pytest.mark.integration
def test_a_run_says_what_it_needs_stops_at_its_cap_and_resumes(folder, stub, monkeypatch):
    grid = {"policy": "lru", "schedule": {"type": "cyclic", "visit": 5, "cycles": 2}}
    study = {"world": {"type": "quirks", **WORLD}, "grid": grid | {"budget": 100, "seed": 1}}
    write_study(folder.path / "tiny.yaml", study | {"figures": {}})
    with monkeypatch.context() as without_server:
        without_server.delenv("OVERWINTER_MODEL_URL")
        said = folder.overwinter("run", "tiny.yaml", ok=False)
    assert "stub: at most 30 calls" in said
    assert "OVERWINTER_MODEL_URL is not set" in said
    assert "overwinter serve stub --revision one" in said

    said = folder.overwinter("run", "tiny.yaml", "--config", "max_calls=7", ok=False)
    assert "has made its 7 model calls" in said
    assert (len(stub.requests), folder.stored_cells()) == (7, [])

    folder.overwinter("run", "tiny.yaml")
    assert len({str(request) for request in stub.requests}) == len(stub.requests) > 7
    assert folder.verdict("tiny")["models"] == [{"name": "stub", "revision": "one"}]
    assert folder.verdict("tiny")["evidence"] == "Real model (stub at one)"
