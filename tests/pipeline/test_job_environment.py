"""Jobs get the variables that models need, though the scheduler passes none."""

import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from support import small_study, write_study

from overwinter.layout import Layout
from overwinter.pipeline import job_environment
from overwinter.pipeline.config import Invocation

ON_CLUSTER = Invocation(on_cluster=True)
SHARED = {
    "OVERWINTER_MODEL_KEY": "s3cret",
    "OVERWINTER_ANYTHING": "x y\n'z",
    "HF_HOME": "/somewhere",
}


@pytest.fixture
def environment(monkeypatch, faulty):
    variables = SHARED | {"OVERWINTER_SNAKEMAKE_PID": "1", "OPENAI_API_KEY": "theirs"}
    monkeypatch.setattr(os, "environ", variables)
    return variables


def test_a_job_adopts_ours_from_a_private_file_and_keeps_its_own(environment, faulty):
    faulty.plan(invocation=ON_CLUSTER)
    (path,) = (p for p in faulty.path.rglob("*") if p.is_file() and b"s3cret" in p.read_bytes())
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    environment.clear()
    environment["HF_HOME"] = "/the/nodes"
    job_environment.adopt()
    assert environment == SHARED | {"HF_HOME": "/the/nodes"}


def test_no_secret_is_written_where_files_cannot_be_private(environment, monkeypatch):
    monkeypatch.setattr(
        Path, "touch", lambda path, *_, **__: path.write_text("") or path.chmod(0o644)
    )
    (note,) = job_environment.share()
    environment.clear()
    job_environment.adopt()
    assert environment.keys() == SHARED.keys() - {"OVERWINTER_MODEL_KEY"}
    assert "OVERWINTER_MODEL_KEY only if the scheduler" in note


def test_a_job_with_a_bare_environment_reaches_the_model(faulty, stub, monkeypatch):
    world = "{type: crafter, agent: model, model: stub, revision: one}"
    grid = "{policy: no_memory, schedule: {type: episode, steps: 1}, budget: 300, seed: 1}"
    Path("played.yaml").write_text(f"world: {world}\ngrid: {grid}")
    monkeypatch.setenv("OVERWINTER_MODEL_KEY", "s3cret")
    (job,) = faulty.plan("played.yaml", invocation=ON_CLUSTER).jobs
    step = ["-m", "overwinter.pipeline.steps", "simulate", "results", "figures", job]
    subprocess.run([sys.executable, *step], env={}, check=True)
    assert stub.keys == ["Bearer s3cret"]
    assert len(list(Path("replies").rglob("*.json"))) == len(faulty.stored_cells()) == 1


def test_the_file_ends_with_the_run(faulty):
    code = f"import {job_environment.__name__} as j; j.share(); print(j._path().exists())"
    assert subprocess.check_output([sys.executable, "-c", code], env=SHARED) == b"True\n"
    assert list(Layout().work.iterdir()) == []


def test_a_local_run_adopts_nothing_that_a_killed_cluster_run_left(environment, faulty):
    faulty.plan(invocation=ON_CLUSTER)
    environment.clear()
    faulty.plan()
    job_environment.adopt()
    assert not environment


def test_a_job_gets_the_variables_that_its_cells_keys_hold(environment, faulty):
    Path("mine.py").write_text(
        "import os\nfrom overwinter import ScoredPolicy\nclass Mine(ScoredPolicy):\n"
        " def score(self, entry, now): return float(os.environ.get('BONUS', 0))"
    )
    write_study(Path("own.yaml"), small_study(grid={"policy": "mine.py:Mine"}))
    environment["BONUS"] = "5"
    faulty.plan("own.yaml", invocation=ON_CLUSTER)
    environment.clear()
    job_environment.adopt()
    assert environment == SHARED | {"BONUS": "5"}
