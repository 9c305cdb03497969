import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from support import write_study

from overwinter import MemorySystem, OverwinterError
from overwinter.advice.candidates import candidates_from
from overwinter.memory.policies.fifo import Fifo
from overwinter.memory.policies.unbounded import Unbounded
from overwinter.streams.schedules.shuffled import Shuffled
from overwinter.study.study import load_study
from overwinter.sweep.check import check_policy
from overwinter.systems import harness
from overwinter.systems.adapters.langgraph_store import LangGraphStore
from overwinter.systems.adapters.mem0 import USER, Mem0
from overwinter.worlds.cases.explanation import explain
from overwinter.worlds.cases.schedules.log import Log
from overwinter.worlds.cases.simulation import Cases

SHORT = Shuffled(visit=10, cycles=2)
# Generated tickets tie for third place, and each library breaks a tie in its own way.
WORLD = {"embedder": "lexical", "families": 3, "dormancy": 10, "top_k": 1}


class Recent(MemorySystem):
    """The same as `fifo`."""

    def start(self):
        self.notes = []

    def recall(self, task):
        closeness = self.embed([note.split("\n")[0] for note in self.notes]) @ self.embed([task])[0]
        return [self.notes[n] for n in (-closeness).argsort(kind="stable")[: self.top_k]]

    def remember(self, task, answer):
        self.notes.append(f"{task}\n{answer}")
        while sum(map(self.count_tokens, self.notes)) > self.budget:
            del self.notes[0]

    def contents(self):
        return self.notes


def system(**methods):
    return type("Mine", (Recent,), methods)()


def metrics(arm, schedule=SHORT, budget=300, **settings):
    world = Cases(**WORLD | settings)
    found = world.simulate(world.prepare(schedule, 1000), arm, budget, 1000).metrics
    return {name: value for name, value in found.items() if name != "task_seconds"}


def log_of(folder, rows):
    pd.DataFrame(rows, columns=["text", "answer"]).to_csv(folder / "log.csv", index=False)
    return Log(folder / "log.csv")


def saying(text, holding=None):
    return system(recall=lambda *_: [text], contents=lambda _: [holding or text])


def test_a_system_that_acts_as_a_policy_gets_its_numbers_and_its_explanation():
    assert metrics(Recent()) == metrics(Fifo())
    assert metrics(Recent())["evicted"] > 0
    ours, theirs = (explain(Cases(**WORLD), SHORT, arm, 300, 1000) for arm in (Fifo(), Recent()))
    assert theirs.note.tolist() == ours.note.tolist()
    assert theirs.lost_at[:40].tolist() == ours.lost_at[:40].tolist()
    assert theirs.shown == ours.shown


def test_langgraphs_store_finds_what_an_exact_search_finds():
    assert metrics(LangGraphStore()) == metrics(Unbounded())


def test_mem0_finds_what_an_exact_search_finds_and_holds_what_it_reports():
    class Audited(Mem0):
        def close(self):
            held = self.memory.get_all(filters={"user_id": USER}, top_k=1000)["results"]
            self.held = [f"{each['memory']}\n{each['metadata']['answer']}" for each in held]
            super().close()

    theirs, ours = metrics(audited := Audited()), metrics(Unbounded())
    assert sorted(audited.held) == sorted(audited.contents())
    assert [theirs[name] for name in ("overall", "peak_tokens")] == [
        ours[name] for name in ("overall", "peak_tokens")
    ]


_WATCHED = """
import os, sys
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        print(event, flush=True)
        os._exit(1)
sys.addaudithook(refuse)
from overwinter.streams.schedules.shuffled import Shuffled
from overwinter.systems.adapters.langgraph_store import LangGraphStore
from overwinter.systems.adapters.mem0 import Mem0
from overwinter.worlds.cases.simulation import Cases
world = Cases(embedder="lexical", families=2)
for arm in (Mem0(), LangGraphStore()):
    world.simulate(world.prepare(Shuffled(visit=3, cycles=1), 0), arm, 100, 0)
print(os.environ["MEM0_TELEMETRY"], "MEM0_DIR" in os.environ)
"""


def test_the_adapters_use_no_network_and_leave_nothing_behind(tmp_path):
    env = os.environ | {"HOME": str(tmp_path), "TMPDIR": str(tmp_path), "MEM0_TELEMETRY": "True"}
    env.pop("MEM0_DIR", None)
    said = subprocess.check_output([sys.executable, "-c", _WATCHED], env=env, cwd=tmp_path)
    assert (said, list(tmp_path.iterdir())) == (b"True False\n", [])


@pytest.mark.parametrize(
    ("text", "answer", "is_hit"),
    [
        ("Last time, we edited lib/url.c.", "lib/url.c", True),
        ("CARD  LOST: block it", "card lost", True),
        ("we edited lib/url.c", "url.c", False),
        ("we edited lib/url.c.in", "lib/url.c", False),
        ("a prefix", "fix", False),
        ("it was C#", "C++", False),
    ],
)
def test_a_rewritten_text_hits_if_it_names_the_answer(tmp_path, text, answer, is_hit):
    found = metrics(saying(text), log_of(tmp_path, [("one", answer), ("two", answer)]))
    assert (found["overall"], found["never_seen"]) == (is_hit / 2, 0.5)


def test_a_rewritten_text_is_sized_by_the_harness(tmp_path):
    found = metrics(saying("use fix", "we use fix here"), log_of(tmp_path, [("one", "fix")]))
    assert (found["context_tokens"], found["peak_tokens"]) == (2, 4)


def test_a_list_of_all_answers_counts_as_top_k_notes(tmp_path):
    log = log_of(tmp_path, [(f"task {n}", "abcd"[n % 4]) for n in range(8)])
    assert [8 * metrics(saying("a b c d"), log, top_k=k)["overall"] for k in (1, 2)] == [1, 2]


def test_an_answer_in_a_tasks_own_text_is_no_hit(tmp_path):
    log = log_of(tmp_path, [("try fix", "fix"), ("do fix", "fix")])
    echo = system(recall=lambda _, task: [task], contents=lambda _: [])
    assert metrics(echo, log)["overall"] == 0
    log = log_of(tmp_path, [("one", "fix"), ("not fix", "pay"), ("not fix", "fix")])
    assert metrics(Recent(), log) == metrics(Fifo(), log)


@pytest.mark.parametrize(
    ("feedback", "told"),
    [
        ("notes", [(False, []), (True, ["jam\nfix"])]),
        ("outcome", [(False, None), (True, None)]),
        ("none", []),
    ],
)
def test_feedback_is_what_the_world_gives(tmp_path, feedback, told):
    heard = []
    arm = system(feedback=lambda _, *given: heard.append(given))
    metrics(arm, log_of(tmp_path, [("jam", "fix")] * 2), feedback=feedback)
    assert heard == told


def hoard(self, task, answer):
    self.budget = 10**9
    Recent.remember(self, task, answer)


async def later(self, task, answer):
    pass


@pytest.mark.parametrize(
    ("methods", "message"),
    [
        ({"remember": hoard}, r"`Mine.remember` left \d+ tokens .* budget of 300"),
        ({"remember": later}, "cannot be `async`"),
        ({"recall": lambda *_: ["a", "b"]}, "returned 2 texts at task 0, and `top_k` is 1"),
        ({"recall": lambda *_: "a"}, "`Mine.recall` must return a list of strings"),
        ({"recall": lambda *_: [{"memory": "a"}]}, "must return a list of strings"),
        ({"contents": lambda _: None}, "`Mine.contents` must return a list of strings"),
        ({"contents": lambda _: []}, "`Mine.contents` leaves out .* showed at task 1"),
    ],
)
def test_a_broken_rule_names_the_method_and_its_line(methods, message):
    with pytest.raises(OverwinterError, match=rf"test_outside_systems.py, line \d+: .*{message}"):
        metrics(system(**methods))


def test_only_a_declared_privilege_lifts_the_budget():
    assert metrics(system(remember=hoard, privilege="no budget")) == metrics(Unbounded())
    with pytest.raises(OverwinterError, match="'no budget' or None"):
        metrics(system(privilege="truth"))


def test_the_time_is_the_systems_own_without_the_audit(monkeypatch):
    clock = [0]
    monkeypatch.setattr(harness, "perf_counter", lambda: clock[0])

    def taking(seconds):
        def method(*_):
            clock[0] += seconds
            return []

        return method

    arm = system(recall=taking(1), feedback=taking(2), remember=taking(4), contents=taking(8))
    world = Cases(**WORLD)
    assert world.simulate(world.prepare(SHORT, 0), arm, 300, 0).metrics["task_seconds"] == 7


def test_after_an_error_it_is_closed_and_its_folder_is_gone():
    closed = []
    arm = system(recall=lambda *_: 1 / 0, close=lambda self: closed.append(self.folder.is_dir()))
    with pytest.raises(ZeroDivisionError):
        metrics(arm)
    assert (closed, arm.folder.exists()) == ([True], False)


MINE = """\
from overwinter import MemorySystem

class Last(MemorySystem):
    notes = ()
    def recall(self, task):
        return self.notes
    def remember(self, task, answer):
        (self.folder / "note").write_text(answer)
        self.notes = [(self.folder / "note").read_text()]
    def contents(self):
        return self.notes
"""


def test_check_puts_a_system_through_the_trials_alone(tmp_path):
    (tmp_path / "mine.py").write_text(MINE)
    found = {each.case: each.fault for each in check_policy(f"{tmp_path}/mine.py:Last")}
    assert "mine.py, line 7: `Last.remember` left" in found.pop("a budget below one note")
    assert "saved and restored" not in found
    assert set(found.values()) == {None}


@pytest.mark.integration
def test_a_users_system_runs_in_a_study_and_stays_cached(faulty):
    (faulty.path / "last.py").write_text(MINE)
    grid = {"policy": ["lru", "last.py:Last"], "budget": 300, "seed": 2}
    grid["schedule"] = {"type": "shuffled", "visit": 10, "cycles": 2}
    write_study(Path("s.yaml"), {"world": {"type": "cases"} | WORLD, "grid": grid, "figures": {}})
    faulty.overwinter("run", "s.yaml")
    assert faulty.runs("s")["task_seconds"].gt(0).tolist() == [True] * 4
    assert "0 cells missing" in faulty.overwinter("run", "s.yaml", "--dry-run")


def test_a_system_is_refused_where_it_cannot_run(tmp_path, monkeypatch):
    with pytest.raises(OverwinterError, match="mem0 is an outside memory system"):
        candidates_from(["mem0"])
    assert not {"mem0", "langgraph_store"} & candidates_from([]).by_name.keys()

    grid = {"policy": "mem0", "schedule": "shuffled", "budget": 300, "seed": 1}
    with pytest.raises(OverwinterError, match="unknown policy 'mem0'"):
        load_study(write_study(tmp_path / "s.yaml", {"world": "cycle", "grid": grid}))
    monkeypatch.setattr("overwinter.systems.system.find_spec", lambda _: None)
    with pytest.raises(OverwinterError, match=r'pip install "\.\[mem0\]"'):
        load_study(write_study(tmp_path / "s.yaml", {"world": "cases", "grid": grid}))


def test_a_system_is_planned_with_more_time_than_a_policy(tmp_path):
    grid = {"policy": ["lru", "mem0"], "budget": 300, "seed": 1}
    grid["schedule"] = {"type": "shuffled", "visit": 10, "cycles": 2}
    study = load_study(write_study(tmp_path / "s.yaml", {"world": "cases", "grid": grid}))
    assert study.points[1].seconds > 10 * study.points[0].seconds
