"""A cell's key covers all that can change its numbers, and little else."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import SHORT_CYCLE, write_study

from overwinter.layout import Layout
from overwinter.pipeline.launch import step_command
from overwinter.plugins.fingerprint import fingerprint
from overwinter.plugins.origins import PACKAGE, find_module
from overwinter.sweep.jobs import read_job

MINE = """\
from overwinter import ScoredPolicy
class Mine(ScoredPolicy):
    def score(self, entry, now):
        return entry.used_at + int(open("grace.txt").read())
def mean(record):
    return float(len(record["time"]))
"""
LOG = "text,answer\n" + "".join(f"ticket {n} on part {n % 5},part {n % 5}\n" for n in range(40))
CASES = {"type": "cases", "embedder": "lexical", "metrics": {"tasks": "mine.py:mean"}}
STUDIES = {
    "cycle": ("cycle", ["lru"], SHORT_CYCLE, 2400),
    "cases": (CASES, ["mine.py:Mine", "evergreen"], {"type": "log", "path": "log.csv"}, 100),
    "plateau": ("plateau", ["structural_full"], {"type": "plateaus", "length": 10}, 10),
    "regime": ("regime", ["regimebank"], "abrupt", 50),
}


def plan_job(here, world, only_first=False):
    settings, policies, schedule, budget = STUDIES[world]
    for name, text in {"mine.py": MINE, "grace.txt": "3", "log.csv": LOG}.items():
        here.write(name, text)
    policies = policies[:1] if only_first else policies
    grid = {"policy": policies, "schedule": schedule, "budget": budget, "seed": [1000]}
    study = write_study(Path("main.yaml"), {"world": settings, "grid": grid, "figures": {}})
    (job,) = here.plan(study, job_seconds=1000).jobs
    return job


def keys_after(job, module=None, edit=None):
    """The keys of the job's cells, as if that module of ours had been edited."""
    file = module and find_module(module, [str(PACKAGE.parent)]).file
    read = Path.read_bytes

    def read_edited(path):
        if path != file:
            return read(path)
        edited = edit(read(path).decode()).encode()
        assert edited != read(path)
        return edited

    fingerprint.cache_clear()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Path, "read_bytes", read_edited)
        orders = read_job(Layout().job(job).read_bytes()).orders.values()
        keys = [order.cell.key for order in orders]
    fingerprint.cache_clear()
    return keys


def outside_the_keys(job):
    """The modules that the job really imports, and whose editing changes none of its keys."""
    command = [*step_command("simulate", Layout(), with_conda=False), job]
    command.insert(1, "PYTHONVERBOSE=1")
    said = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert not list(Layout().failures.glob("*"))
    modules = set(re.findall(r"^import '(overwinter\.[\w.]+)'", said, re.MULTILINE))
    assert "overwinter.sweep.simulator" in modules
    before = keys_after(job)
    return {m for m in modules if keys_after(job, m, lambda code: f"{code}\nX = 1") == before}


def moving_a_number(job, modules):
    """The places in these modules where doubling a number changes what the job stores."""
    driver = [sys.executable, Path(__file__).with_name("doubling.py"), job, *sorted(modules)]
    said = subprocess.run(driver, capture_output=True, text=True)
    assert said.returncode == 0, said.stderr
    return json.loads(said.stdout)


@pytest.mark.parametrize(
    ("module", "old", "new"),
    [
        ("sweep.simulator", "policy, cell.budget", "policy, 2 * cell.budget"),
        ("worlds.world", "float(value)", "2 * float(value)"),
        ("cache.shards", "else value}", "else 2 * value}"),
    ],
)
def test_code_that_can_change_a_number_changes_every_key(here, module, old, new):
    job = plan_job(here, "cases")
    edited = keys_after(job, f"overwinter.{module}", lambda code: code.replace(old, new))
    assert set(edited).isdisjoint(keys_after(job))


@pytest.mark.parametrize(
    ("module", "old", "new"),
    [
        ("errors", "Did you mean", "Perhaps you mean"),
        ("sweep.failures", "Run again.", "Try again."),
        ("worlds.world", "give plain text", "use plain text"),
        ("worlds.text", "give both a", "name both a"),
        ("worlds.task_record", "the metric '{name}' failed", "{name} failed"),
        ("logs.cases", "import numpy as np", "import numpy as np\nX = 1"),
        ("logs.options", "from dataclasses", "X = 1\nfrom dataclasses"),
    ],
)
def test_a_message_or_a_reader_changes_no_key(here, module, old, new):
    job = plan_job(here, "cases")
    edited = keys_after(job, f"overwinter.{module}", lambda code: code.replace(old, new))
    assert edited == keys_after(job)


@pytest.mark.integration
def test_each_module_that_a_job_runs_is_in_the_key_or_cannot_change_a_number(here):
    outside = set()
    for world in ("cycle", "plateau", "regime", "cases"):
        outside |= outside_the_keys(plan_job(here, world))
    # No world's own code is among them, so one small job can try them all.
    assert not [m for m in outside if m.split(".")[1] in ("worlds", "memory", "signals", "logs")]
    shutil.rmtree("results")
    found = moving_a_number(plan_job(here, "cases", only_first=True), outside)
    assert len(found["tried"]) > 20
    assert found["moved"] == []


@pytest.mark.integration
def test_that_check_finds_a_module_which_can_change_a_number(here):
    found = moving_a_number(plan_job(here, "cycle"), ["overwinter.sweep.simulator"])
    assert any(place.endswith("cell.budget") for place in found["moved"])
