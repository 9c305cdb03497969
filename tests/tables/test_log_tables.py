"""A log enters a cell as the table that was read."""

import shutil
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest
from support import simulate_study, write_study

from overwinter.datasets.dataset import sha256_of
from overwinter.errors import OverwinterError
from overwinter.layout import Layout
from overwinter.logs import for_worlds
from overwinter.pipeline.steps import fetch, finish, read, simulate
from overwinter.study.study import load_study
from overwinter.sweep.study_cells import cells_now
from overwinter.tables.cases import CaseColumns, CaseLog
from overwinter.tables.families import FamilyLog
from overwinter.tables.log_file import LogFile
from overwinter.tables.texts import TextLog

ROWS = [f"2024-01-{1 + n // 2:02},ticket é {n} on part {n % 4},part {n % 4}" for n in range(48)]
LOG = "time,text,answer\n" + "\n".join(ROWS) + "\n"
CASES = {"type": "cases", "embedder": "lexical"}


def study(kind, file="log.csv"):
    world, schedule = {
        "cycle": ("cycle", {"type": "log", "path": file, "family_column": "answer"}),
        "cases": (CASES, {"type": "log", "path": file}),
        "logs": (CASES, {"type": "logs", "paths": [file]}),
        "pool": (
            CASES | {"pool": file, "families": 2},
            {"type": "cyclic", "visit": 2},
        ),
        "plateau": ("plateau", {"type": "log", "path": file, "steps": 10}),
    }[kind]
    policy = "wall_clock" if kind == "plateau" else "lru"
    grid = {"policy": policy, "schedule": schedule, "budget": 600, "seed": 1}
    return write_study(Path("main.yaml"), {"world": world, "grid": grid, "figures": {}})


def keys(path):
    return cells_now(load_study(path)).keys


@pytest.mark.parametrize(
    ("kind", "options"),
    [(CaseLog, vars(CaseColumns())), (FamilyLog, {"family_column": "answer"}), (TextLog, {})],
)
def test_a_job_gets_the_table_that_was_read(tmp_path, kind, options):
    table = LogFile(kind, write_study(tmp_path / "log.csv", LOG), options).read()
    again = kind.decode(table.encode())
    for name in {field.name for field in fields(kind)} - {"notes"}:
        assert type(getattr(again, name)) is type(getattr(table, name))
        assert np.array_equal(getattr(again, name), getattr(table, name))


@pytest.mark.parametrize("kind", ["cycle", "cases", "logs", "pool", "plateau"])
def test_a_key_follows_the_table_and_not_the_file_or_its_reader(here, monkeypatch, kind):
    log = here.write("log.csv", LOG)
    first = keys(study(kind))
    here.write("saved again.tsv", "\ufeff" + LOG.replace(",", "\t").replace("\n", "\r\n"))
    assert keys(study(kind, "saved again.tsv")) == first

    other = here.write("other.csv", LOG.replace("part 3", "part 2", 2))
    assert keys(study(kind, "other.csv")) != first
    for name in ("cases", "families", "texts"):  # a reader that now gives another table
        reader = getattr(for_worlds, name)
        monkeypatch.setattr(for_worlds, name, lambda _, by=reader, **given: by(other, **given))
    assert keys(study(kind, log.name)) == keys(study(kind, "other.csv"))


@pytest.mark.parametrize("kind", ["cycle", "cases", "pool"])
def test_a_job_needs_neither_the_log_nor_a_reader(here, kind):
    log = here.write("log.csv", LOG)
    (expected,) = simulate_study(study(kind))
    (job,) = here.plan("main.yaml").jobs
    log.unlink()
    code = (
        "import sys; sys.modules['overwinter.logs'] = None\n"
        "from overwinter.layout import Layout\n"
        "from overwinter.pipeline.steps import simulate\n"
        f"simulate.run(Layout(), '{job}')"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
    finish.run(Layout(), "main/gather")
    assert here.runs("main")["overall"].tolist() == [expected.metrics["overall"]]


def test_a_damaged_table_is_never_simulated(here):
    here.write("log.csv", LOG)
    (job,) = here.plan(study("cases")).jobs
    (table,) = Layout().tables.iterdir()
    table.write_bytes(table.read_bytes().replace(b"part 3", b"part 4"))
    with pytest.raises(OverwinterError, match="lost or damaged"):
        simulate.run(Layout(), job)


def test_a_data_set_is_read_once_fetched_and_its_cells_then_need_no_download(here):
    log = here.write("log.csv", LOG)
    as_a_file = keys(study("cases"))
    path = study("cases", {"url": "log.csv", "sha256": sha256_of(log)})
    plan = here.plan(path)
    assert plan.downloads
    for name, step in (("fetch", fetch), ("read", read), ("jobs", simulate)):
        (job,) = (Layout().work / name).glob("*.json")
        step.run(Layout(), job.stem)
    finish.run(Layout(), "main/gather")
    assert here.stored_cells() == as_a_file

    log.unlink()
    for folder in (Layout().work, "results/_data"):
        shutil.rmtree(folder)
    plan = here.plan(path)
    assert (plan.downloads, plan.jobs) == ([], {})
