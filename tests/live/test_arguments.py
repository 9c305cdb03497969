"""What `AgentMemory` accepts, refuses and imports."""

import subprocess
import sys

import pytest
from live.notes import fill, keys

from overwinter import AgentMemory, OverwinterError, Policy
from overwinter.live import limits
from overwinter.memory.policies.ttl import Ttl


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
        fill(memory, 1, start=2)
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
        "Stemmer",
        "regex",
        "numpy",
        "overwinter",
    }
