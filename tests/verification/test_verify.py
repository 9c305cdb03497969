import re
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from repositories import commit
from support import small_study

POLICY = """
from overwinter import ScoredPolicy
class Mine(ScoredPolicy):
    def score(self, entry, now):
        return entry.used_at + 400 * (entry.kind == "skill")
"""
GATE = {"metric": "post_reactivation", "policy": "Mine", "versus": "lru", "test": "greater"}
STUDY = small_study(gates={"g": GATE}, grid={"policy": ["lru", "mine.py:Mine"]})


@pytest.fixture
def registered(here):
    here.write("mine.py", POLICY)
    here.write("s.yaml", STUDY)
    here.cli("register", "s.yaml")
    return here


@pytest.fixture
def done(registered):
    commit("s.lock")
    registered.run("s.yaml")
    commit("s.lock", "results/s/verdict.json")
    return registered


def verify(here, *options):
    return here.cli("verify", "s.yaml", "-c", 1, *options)


def as_a_clone():
    for path in (*Path("results/s").glob("*.parquet"), Path("results/s/runs.csv")):
        path.unlink()
    shutil.rmtree("results/store"), shutil.rmtree("results/_work")


def test_an_honest_study_verifies_also_after_a_refactoring_and_a_move(done):
    done.edit("mine.py", "400 *", "200 * 2 *")
    Path("moved").mkdir()
    subprocess.run("cp s.yaml mine.py moved; git mv s.lock moved", shell=True, check=True)
    commit("moved")
    code, said = done.cli("verify", "moved/s.yaml", "--sample", 2, "-c", 1)
    assert (code, said.count("ok ")) == (0, 4), said
    assert "2 of 6, simulated afresh" in said
    assert "ACCEPT (registered)" in said
    assert "and its verdict later" in said


@pytest.mark.parametrize("options", [[], ["--sample", 4]])
@pytest.mark.integration
def test_a_clone_with_only_the_committed_files_verifies_until_a_number_moves(done, options):
    as_a_clone()
    assert verify(done, *options)[0] == 0
    done.edit("mine.py", "400", "40")
    code, said = verify(done, *options)
    assert code == 1
    assert "summary.csv, Mine cyclic 4800" in said


@pytest.mark.parametrize("options", [[], ["--sample", 3]])
def test_a_clone_with_no_summary_is_fresh_and_verifies_against_its_verdict(done, options):
    Path("results/s/summary.csv").unlink()
    assert done.cli("verdict", "s.yaml")[0] == 1  # beside its runs, it is missed
    as_a_clone()
    assert done.cli("verdict", "s.yaml")[0] == 0
    assert verify(done, *options)[0] == 0
    done.edit("results/s/verdict.json", 'mean":0.', 'mean":0.1')
    code, said = verify(done, *options)
    assert (code, "verdict.json" in said) == (1, True)


def test_each_kind_of_edited_file_is_caught(done):
    def forge_runs():
        runs = pd.read_parquet("results/s/runs.parquet")
        runs.assign(overall=runs["overall"] + 1e-4).to_parquet("results/s/runs.parquet")

    summary = Path("results/s/summary.csv")
    forgeries = {
        "FAIL Cells": forge_runs,
        "FAIL Tables summary.csv": lambda: done.edit("results/s/summary.csv", ",3,0.", ",3,0.1"),
        "FAIL Verdict": lambda: done.edit("results/s/verdict.json", '"p_holm":', '"p_holm":0,"_":'),
        "lacks the row": lambda: summary.write_text(
            re.sub(".*,post_reactivation,.*\n", "", summary.read_text())
        ),
        "registration, date": lambda: done.edit(
            "results/s/verdict.json", '"date": "2', '"date": "1'
        ),
        "is damaged": lambda: Path("results/s/curves.parquet").write_text("junk"),
    }
    shutil.copytree("results/s", "kept")
    for expected, forge in forgeries.items():
        forge()
        code, said = verify(done, "--sample", 1)
        assert code == 1
        assert expected in said
        shutil.copytree("kept", "results/s", dirs_exist_ok=True)
    done.edit("s.yaml", "test: greater", "test: less")
    assert verify(done) == (1, "FAIL Plan s.yaml has changed since its verdict. 1")


def test_git_tells_a_lock_that_came_late(registered):
    registered.run("s.yaml")
    code, said = verify(registered, "--sample", 1)
    assert (code, "unknown Lock first" in said) == (0, True)
    for name, fault in (("mine.py", "never been committed"), ("s.lock", "after its study had run")):
        commit(name)
        code, said = verify(registered, "--sample", 1)
        assert (code, fault in said) == (1, True)


def test_exported_replies_verify_a_real_models_verdict_with_no_server(here, stub, monkeypatch):
    world = {"type": "crafter", "model": "stub", "revision": "1"}
    grid = {"policy": "model_whole", "schedule": {"type": "episode", "steps": 9}, "seed": 1}
    here.write("s.yaml", small_study(world=world, grid=grid))
    here.run("s.yaml")
    Path("results/s/replies.jsonl").write_text('{"format":1}\n')  # as if from an earlier run
    monkeypatch.delenv("OVERWINTER_MODEL_URL")
    assert "wrote" in verify(here, "--export-replies")[1]
    shutil.rmtree("replies")
    as_a_clone()
    assert verify(here)[0] == 0
    Path("results/s/replies.jsonl").unlink()
    code, said = verify(here)
    assert (code, "OVERWINTER_MODEL_URL is not set" in said) == (1, True)


def test_a_copy_of_a_study_on_fresh_seeds_does_not_inherit_its_locks_history(done):
    done.write("again.yaml", STUDY | {"grid": STUDY["grid"] | {"seed": {"from": 3, "count": 3}}})
    done.cli("register", "again.yaml")
    commit("again.lock")
    done.run("again.yaml")
    code, said = done.cli("verify", "again.yaml", "--sample", 1, "-c", 1)
    assert (code, "ok Lock first" in said) == (0, True), said


def test_a_reordered_grid_is_named_as_such_and_not_judged_by_the_old_order(done):
    done.write("s.yaml", STUDY | {"grid": STUDY["grid"] | {"policy": ["mine.py:Mine", "lru"]}})
    code, said = verify(done)
    assert (code, "reordered" in said) == (1, True)
    done.run("s.yaml")
    assert verify(done, "--sample", 1)[0] == 0


def test_with_only_a_verdict_the_sample_is_of_points_that_it_compares(here):
    here.write("mine.py", POLICY)
    ungated = ["fifo", "lfu", "random", "quota", "no_memory", "first_written", "skills_first"]
    policies = [*STUDY["grid"]["policy"], *ungated]
    here.write("s.yaml", STUDY | {"grid": STUDY["grid"] | {"policy": policies}})
    here.run("s.yaml")
    Path("results/s/summary.csv").unlink()
    as_a_clone()
    assert [verify(here, "--sample", 1)[0] for _ in range(2)] == [0, 0]
