"""What jobs ask of a cluster, and the environment that they get there."""

import re
import subprocess
import sys
import tomllib
from importlib.metadata import version
from importlib.util import find_spec

import pytest
import yaml
from support import ROOT, small_study, write_study

from overwinter.errors import OverwinterError
from overwinter.layout import Layout
from overwinter.pipeline import launch, preparation
from overwinter.pipeline.config import Config, Invocation
from overwinter.pipeline.launch import step_command
from overwinter.pipeline.resources import cell_limit
from overwinter.study.study import load_study

CLUSTER = Invocation(on_cluster=True)
CONDA = Invocation(with_conda=True)


def test_jobs_for_a_queue_are_larger_and_ask_by_their_estimate(faulty):
    grid = {"schedule": {"type": "cyclic", "cycles": 150}, "seed": 150}  # over a second a cell
    write_study(faulty.path / "long.yaml", small_study(grid=grid))
    assert len(faulty.plan("long.yaml").jobs) > 5
    assert len(faulty.plan("long.yaml", invocation=CLUSTER, job_seconds=8).jobs) > 10
    full, rest = faulty.plan("long.yaml", invocation=CLUSTER).jobs.values()
    (tiny,) = faulty.plan(invocation=CLUSTER).jobs.values()
    assert full.minutes(1) > rest.minutes(1) > tiny.minutes(1)
    assert full.mem_mb(1) > tiny.mem_mb(1)
    assert (full.minutes(3), full.mem_mb(3)) == (4 * full.minutes(1), 4 * full.mem_mb(1))


def test_a_cell_that_searches_a_large_memory_is_allowed_longer(faulty):
    schedule = {"type": "shuffled", "visit": 5, "cycles": 10}  # 100,000 tasks
    grid = {"policy": ["lru", "unbounded"], "schedule": schedule, "budget": [4800, 600_000]}
    world = {"type": "cycle", "families": 2000}
    study = load_study(write_study(faulty.path / "s.yaml", small_study(world=world, grid=grid)))
    small, large, *unbounded = (cell_limit(Config(), point.seconds) for point in study.points)
    assert 5 * small < large < unbounded[0] == unbounded[1]


def test_a_shipped_profile_is_found_by_name_unless_the_user_has_their_own(faulty, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(faulty.path / "none"))
    monkeypatch.setattr(launch, "find_spec", lambda _: None)
    with pytest.raises(OverwinterError, match="pip install snakemake-executor-plugin-slurm"):
        launch.with_profiles(["--profile", "slurm"])
    monkeypatch.setattr(launch, "find_spec", lambda _: find_spec("os"))
    shipped = str(ROOT / "workflow" / "profiles" / "slurm")
    options = ["--executor", "slurm", "--profile=slurm"]
    assert launch.with_profiles(options) == ["--executor", "slurm", "--profile", shipped]
    write_study(faulty.path / "slurm" / "config.yaml", "jobs: 3")
    assert launch.with_profiles(["--profile", "slurm"]) == ["--profile", "slurm"]


def test_the_conda_environment_pins_every_dependency_as_the_lock_does():
    environment = yaml.safe_load((ROOT / "envs" / "overwinter.yaml").read_text())
    pins = {line.split()[0] for line in environment["dependencies"][-1]["pip"]}
    lock = (ROOT / "envs" / "requirements.lock").read_text()
    assert pins <= set(re.findall(r"^\S+==\S+", lock, re.MULTILINE)), "run `make lock`"
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert {re.match(r"[\w-]+", each)[0] for each in needed} <= {p.split("==")[0] for p in pins}


def pin(folder, monkeypatch, numpy):
    python = "{}.{}".format(*sys.version_info)
    text = (ROOT / "envs" / "overwinter.yaml").read_text().replace("=3.11", f"={python}")
    text = re.sub(r"numpy==\S+", f"numpy=={numpy}", text)
    write_study(folder.path / "envs" / "overwinter.yaml", text)
    monkeypatch.setattr(preparation, "shipped", lambda name: folder.path / name)


def test_conda_is_refused_if_its_versions_would_give_other_keys(faulty, monkeypatch):
    pin(faulty, monkeypatch, numpy="1.0")
    with pytest.raises(OverwinterError, match=f"planned with numpy {version('numpy')}, which"):
        faulty.plan(invocation=CONDA)


def test_under_conda_a_step_runs_the_environments_python_with_this_package(faulty, monkeypatch):
    pin(faulty, monkeypatch, numpy=version("numpy"))
    faulty.plan(invocation=CONDA)
    command = step_command("simulate", Layout(), with_conda=True)
    code = "import overwinter, importlib.metadata as m; print(m.version('overwinter'))"
    bare = [*command[: command.index("python")], sys.executable, "-S", "-c", code]
    assert subprocess.check_output(bare, text=True).strip() == version("overwinter")
