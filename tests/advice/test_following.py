"""Advice from a journal or a question log, and what an agent gets by following it."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from advising import advised
from facts_agent import work
from question_logs import note, question
from support import ROOT

from overwinter import AgentMemory, OverwinterError
from overwinter.advice.choice import setup_for
from overwinter.layout import Layout


def followed(advice, **names):
    exec(advice.data["code"], names)
    return names["memory"]


def within(value, estimate):
    return estimate["low"] <= value <= estimate["high"]


def test_facts_that_an_agent_has_lost_come_back_as_promised():
    with AgentMemory("agent.db", 300, policy="lru", embedder="lexical") as memory:
        got = work(memory, 1000, range(450))
    advice = advised("agent.db", ["lfu"], [700], dormancy=40)
    assert advice.data["baseline"] == {"policy": "lru", "budget": 300}
    assert advice.data["baseline_measures"]["overall"]["mean"] == pytest.approx(
        got.mean(), abs=0.01
    )
    assert "just what the agent got in 100% of recalls" in advice.text
    assert "Reports name the needed note for 0 tasks" in advice.text
    with followed(advice) as memory:
        assert within(work(memory, 1000, range(450, 600)).mean(), advice.data["measures"]["later"])
        assert memory.tokens <= 700
    assert got.mean() < 0.5


@pytest.mark.integration
@pytest.mark.parametrize(
    ("seed", "own", "reports"),
    [
        (1001, {"budget": None}, False),
        (1002, {"budget": 600, "policy": "lru"}, True),
        (1003, {"budget": 300, "watch": True}, True),
    ],
)
def test_following_the_advice_with_no_more_reports_gives_what_was_promised(seed, own, reports):
    with AgentMemory("agent.db", embedder="lexical", **own) as memory:
        work(memory, seed, range(1200), reports)
    advice = advised("agent.db")
    assert advice.data["decision"]["budget"] < 2000  # of over 3,000
    with followed(advice) as memory:
        later = work(memory, seed, range(1200, 1600))
        assert sum(each.key.startswith("fact") for each in memory.notes()) >= 30
    assert within(later.mean(), advice.data["measures"]["later"])


def test_with_another_search_the_agents_own_rule_is_scored_on_the_same_tasks():
    with AgentMemory("agent.db", 5000, policy="lru", search="hybrid", embedder="lexical") as memory:
        work(memory, 1000, range(120))
    advised("agent.db", ["lru"], [5000], search="nearest")
    curves = (Layout().of(f"agent-{name}").curves for name in ("present", "advice"))
    present, other = (pd.read_parquet(each).query("curve == 'progress'") for each in curves)
    assert present["n"].sum() == other["n"].sum()


def test_no_budget_is_tried_that_a_note_of_a_journal_would_not_fit():
    rows = [note("roof", "roof") | {"tokens": 900, "written": "2026-03-01"}, question("roof")]
    rows = [{k: v for k, v in row.items() if v} | {"time": "2026-03-01"} for row in rows]
    Path("log.jsonl").write_text("".join(f"\n{json.dumps(row)}" for row in rows))
    setup = setup_for("log.jsonl", {"embedder": "lexical"})
    assert (setup.basis, setup.least_budget) == ("journal", 900)


def test_the_lines_allow_for_a_namespace_its_pins_and_its_own_embedder():
    def embed(texts):
        return [[1 + text.count(letter) for letter in "aeiou"] for text in texts]

    with AgentMemory("my.db", None, embedder=embed, namespace="desk", top_k=2) as memory:
        memory.remember("rule " * 400, pinned=True)
        memory.remember("long " * 200)
        work(memory, 1000, range(200))
    advice = advised("my.db", ["lfu"], embedder="lexical", dormancy=20, target=0.5)
    assert advice.data["baseline"]["budget"] is None
    budget = advice.data["decision"]["budget"]
    assert (budget - 400) % 75 == 0
    assert budget >= 400 + 200
    with followed(advice, your_embedder=embed) as memory:
        assert [each.tokens for each in memory.notes() if each.pinned] == [400]
        assert 400 < memory.tokens <= budget
        assert len(memory.recall("where").notes) == 2


@pytest.mark.integration
def test_the_command_takes_a_memory_through_the_workflow(folder):
    with AgentMemory("agent.db", 300, policy="lru", embedder="lexical") as memory:
        work(memory, 1000, range(120))
    said = folder.overwinter("advise", "agent.db", "--policy", "lfu", "--budget", 500, "-c", 1)
    assert "just what the agent got in 100% of recalls" in " ".join(said.split())


@pytest.mark.parametrize("name", ["default", "watched"])
def test_a_journal_of_the_last_release_gets_advice(name):
    path = shutil.copy(ROOT / "tests/released/agent_memory_1/agent.db", ".")
    advice = advised(path, ["lfu"], [100], namespace=name)
    assert advice.data["basis"] == "journal"
    assert advice.data["measures"]["overall"]["mean"] > 0


def test_an_exported_journal_is_replayed_as_the_memory_is(here):
    with AgentMemory("agent.db", 300, embedder="lexical") as memory:
        work(memory, 1000, range(90), reports=True)
    here.cli("memory", "agent.db", "--journal", "out.jsonl")
    lfu, options = ["{type: lfu}", "lfu"], {"embedder": "lexical", "feedback": "notes"}
    one, other = (advised(log, lfu, [200], **options) for log in ("agent.db", "out.jsonl"))
    assert (one.data["measures"], "journal") == (other.data["measures"], other.data["basis"])


@pytest.mark.parametrize(("evidence", "archive"), [(True, False), (False, False), (True, True)])
def test_a_question_log_is_replayed_with_or_without_evidence(evidence, archive):
    rows = [note("roof leaks badly", "roof"), note("lift is slow", "lift")]
    rows += [question(f"{name} again", *[name] * evidence) for name in ("lift", "roof")]
    Path("log.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    advice = advised("log.jsonl", ["lru"], [3], embedder="lexical", archive=archive)
    measures = advice.data["measures"]
    assert (advice.data["tasks"], measures["overall"]["mean"]) == (2, 0.5)
    assert (measures["not_held"]["mean"], measures["not_found"]["mean"]) == (0.5, 0)
    assert ("clearly puts first" in advice.text) == (not evidence)


def test_a_journal_in_which_no_recall_needs_a_note_gives_no_decision():
    with AgentMemory("agent.db", 300, embedder="lexical") as memory:
        memory.recall("anything")
    assert "no task of this log" in advised("agent.db").data["missing"]


def test_relearning_keeps_every_note_and_reaches_other_openers():
    with AgentMemory("agent.db", 200, policy="lru", embedder="lexical") as memory:
        with pytest.raises(OverwinterError, match="no recall"):
            memory.relearn()
        work(memory, 1000, range(120), reports=True)
        memory.remember("A new version.", key="fact 0")
        memory.forget("fact 1")
        before = {(each.key, each.text) for each in [*memory.notes(), *memory.archived()]}
    options = {"policy": "lfu", "embedder": "lexical"}
    with (
        AgentMemory("agent.db", 500, **options) as one,
        AgentMemory("agent.db", 500, **options) as two,
    ):
        assert two.tokens <= 200
        one.relearn()
        assert 480 < two.tokens <= 500
        assert {(each.key, each.text) for each in [*two.notes(), *two.archived()]} == before
        assert two.report(one.recall("a new version"), helped=["fact 0"])
