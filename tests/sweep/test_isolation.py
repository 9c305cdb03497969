"""What a cell does to its process reaches no other cell."""

import os
from pathlib import Path

from overwinter.layout import Layout
from overwinter.pipeline.recheck import simulate_afresh
from overwinter.study.study import load_study
from overwinter.sweep import isolation
from overwinter.sweep.study_cells import cells_of


def test_what_a_policy_does_to_its_process_reaches_no_other_cell_nor_the_planner(project):
    top = f"""
import logging, signal
import overwinter.memory.policies.lru as lru
def meddle():
    assert os.getcwd() == str(HERE.parent) and "MINE" not in os.environ and "/x" not in sys.path
    assert np.geterr()["divide"] == "warn" and sys.getrecursionlimit() != 4321
    assert os.umask(0o707) != 0o707
    os.chdir(HERE), sys.path.insert(0, "/x"), np.seterr(all="raise"), sys.setrecursionlimit(4321)
    os.environ["MINE"] = "1"
    assert logging.root.level != 3 and signal.getsignal(signal.SIGTERM) is not print
    logging.root.setLevel(3), signal.signal(signal.SIGTERM, print), sys.stdout.fileno()
    if os.getpid() != {os.getpid()}:
        lru.Lru.start = None
meddle()
"""
    project.write("0", top)
    assert project.run() == []
    assert Path.cwd() == project.folder.path
    assert "MINE" not in os.environ


def test_a_worker_frees_the_garbage_of_finished_cells(project, monkeypatch):
    monkeypatch.setattr(isolation, "_SECONDS_BETWEEN_COLLECTIONS", 0)
    top = """
import weakref
def leave_garbage(policy):
    earlier = vars(sys).setdefault("policies", [])
    assert not any(each() for each in earlier)
    earlier.append(weakref.ref(policy))
    policy.itself = policy
    return 0
"""
    project.write("leave_garbage(self)", top)
    assert project.run() == []


def test_cells_are_simulated_afresh_with_a_fixed_hash_seed_and_nothing_is_stored(project):
    top = "assert not sys.flags.hash_randomization or 'pytest' in sys.modules"
    project.write("int(open('w.txt').read())", top, {"w.txt": "400"})
    project.run()
    stored, runs = sorted(Layout().store.rglob("*")), project.folder.runs("main")
    cells = cells_of(load_study(Path("main.yaml")))
    results = simulate_afresh(cells, cell_seconds=100)
    assert [result.metrics["overall"] for result in results] == runs["overall"].tolist()
    Path("w.txt").unlink()
    assert "FileNotFoundError" in simulate_afresh(cells[:1], cell_seconds=100)[0]
    assert sorted(Layout().store.rglob("*")) == stored
