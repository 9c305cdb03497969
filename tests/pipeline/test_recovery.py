"""The same command recovers from whatever state a run, or its user, has left."""

import signal
from types import SimpleNamespace

import pytest
from faulty import CELLS
from support import missing_cells, small_study, wait_until, write_study

from overwinter.cache.shards import shard_paths
from overwinter.layout import Layout
from overwinter.pipeline import job_status
from overwinter.sweep import isolation

pytestmark = pytest.mark.integration

READS_A_FILE = """\
from overwinter import ScoredPolicy
class Mine(ScoredPolicy):
    GRACE = int(open("grace.txt").read())
    def score(self, entry, now):
        return entry.used_at + self.GRACE * (entry.kind == "skill")
"""


def test_one_folder_through_a_lost_verdict_damage_and_edits(folder):
    """In one test, since each real run takes seconds."""
    gate = {"metric": "post_reactivation", "policy": "Mine", "versus": "lru", "test": "greater"}
    grid = {"policy": ["lru", "mine.py:Mine"], "seed": 8}
    write_study(folder.path / "s.yaml", small_study(grid=grid, gates={"keeps": gate}))
    write_study(folder.path / "mine.py", READS_A_FILE)
    grace = write_study(folder.path / "grace.txt", "400")
    write_study(folder.path / "default" / "notes.txt", "Snakemake would take this for a profile.")
    write_study(folder.path / "profiles" / "default" / "config.yaml", "dry-run: true")
    run = ("run", "s.yaml", "--cores", "1")
    assert "s: ACCEPT" in folder.overwinter(*run)
    assert "Nothing to be done" in folder.overwinter(*run)

    verdict = folder.path / "results" / "s" / "verdict.json"
    first = verdict.read_text()
    verdict.write_text(first.replace('"seeds": 8', '"seeds": 80'))
    assert "edited or damaged" in folder.overwinter("verdict", "s.yaml", ok=False)

    verdict.unlink()
    for name in ("settings.json", "typeset.stamp"):
        write_study(folder.path / "results" / "_work" / "studies" / "s" / name, "[1")
    write_study(folder.path / "results" / "_work" / "publish.stamp", "[]")
    folder.overwinter(*run)
    assert verdict.read_text() == first

    grace.write_text("0")
    assert "out of date" in folder.overwinter("verdict", "s.yaml", ok=False)


def test_gathering_waits_for_a_shard_that_shows_after_its_receipt(faulty, monkeypatch):
    faulty.work(faulty.plan())
    (shard,) = shard_paths(Layout().store)
    hidden = shard.rename("hidden")
    monkeypatch.setattr(job_status.os, "environ", {})
    job_status.allow_latency(300)
    monkeypatch.setattr(job_status.time, "sleep", lambda _: hidden.rename(shard))
    assert len(faulty.gathered()) == CELLS


def test_the_terminal_gets_why_a_step_failed_and_nothing_that_a_policy_printed(faulty):
    with (faulty.path / "faulty.py").open("a") as policy:
        policy.write("    def shouts(self):\n        print('Error: 0.3')\n        1 / 0\n")
    faulty.cue({3000: "shouts"})
    said = faulty.overwinter("run", "main.yaml", "--cores", "1", ok=False)
    assert "Error: main gets no verdict: 1 of its 10 cells" in said
    assert said.endswith("No verdict for: main.\n")
    assert "Error: 0.3" not in said


def test_a_figure_that_fails_leaves_the_verdict_and_the_next_run_draws_it(folder):
    figures = {"means": {"type": "metric", "y": "overall"}}
    write_study(folder.path / "s.yaml", small_study(figures=figures))
    work = folder.path / "results" / "_work" / "studies" / "s"
    (work / "plots" / "means.stamp").mkdir(parents=True)
    assert "Is a directory" in folder.overwinter("run", "s.yaml", "--cores", "1", ok=False)
    assert folder.verdict("s")
    (work / "plots" / "means.stamp").rmdir()
    assert "Report:" in folder.overwinter("run", "s.yaml", "--cores", "1")
    assert (folder.path / "figures" / "s" / "means.png").exists()


def test_a_users_code_may_run_an_event_loop_while_the_run_is_planned(faulty):
    with (faulty.path / "faulty.py").open("a") as policy:
        policy.write("import asyncio\nasyncio.run(asyncio.sleep(0))\n")
    assert missing_cells(faulty.overwinter("run", "main.yaml", "--dry-run")) == CELLS


def test_one_ctrl_c_stops_a_plan_that_hangs_in_a_users_code(faulty):
    with (faulty.path / "faulty.py").open("a") as policy:
        policy.write("Path('waiting').write_text('planning')\ntime.sleep(1000)\n")
    with faulty.started("overwinter", "run", "main.yaml") as run:
        wait_until(faulty.waiting, run)
        run.send_signal(signal.SIGINT)
        assert run.wait(300) == 128 + signal.SIGINT
        assert "Traceback" not in run.output()


def test_on_macos_a_forked_child_need_not_ask_the_system_for_proxies(monkeypatch):
    monkeypatch.setattr(isolation, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(isolation.os, "environ", {})
    monkeypatch.setattr("urllib.request.getproxies", lambda: {"https": "http://localhost:3128"})
    isolation._settle_proxies()
    assert isolation.os.environ.keys() == {"https_proxy", "no_proxy"}
