"""The same command recovers from whatever state a run, or its user, has left."""

from argparse import Namespace
from types import SimpleNamespace

import pytest
from faulty import CELLS
from support import ROOT, small_study, write_study

from overwinter.cache.shards import shard_paths
from overwinter.errors import OverwinterError
from overwinter.layout import Layout
from overwinter.pipeline import receipts
from overwinter.pipeline.invocation import read_invocation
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
    for name in ("drawn.json", "folders.json", "draw.stamp", "judge.json"):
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
    monkeypatch.setattr(receipts.os, "environ", {})
    receipts.allow_latency(300)
    monkeypatch.setattr(receipts.time, "sleep", lambda _: hidden.rename(shard))
    assert len(faulty.gathered()) == CELLS


def test_the_terminal_gets_why_a_step_failed_and_nothing_that_a_policy_printed(faulty, capsys):
    plan = faulty.plan(job_size=5)
    done, stopped = plan.jobs
    faulty.work(plan, 1)
    write_study(Layout().log(done), "Error: 0.3\n" * 100_000)
    write_study(Layout().log(stopped), "Error: 0.3\n" * 100_000 + "Error: stopped.\n")
    plan.announce_failures()
    assert capsys.readouterr().err == "\nError: stopped.\n\nNo verdict for: main.\n"


def invocation_under(module, **arguments):
    workflow = SimpleNamespace(deployment_settings=SimpleNamespace(deployment_method=()))
    names = {"__name__": module, "read": read_invocation, "workflow": workflow}
    return eval("lambda renamed: read(workflow)", names)(Namespace(**arguments))


def test_a_local_run_is_never_assumed_in_silence():
    usual = {"targets": [], "retries": 0, "cores": 4, "latency_wait": 60, "nolock": True}
    found = invocation_under("snakemake.cli", executor="slurm", **usual)
    assert (found.on_cluster, found.latency_wait, found.notes) == (True, 60, [])
    with pytest.raises(OverwinterError, match="where jobs are to run"):
        invocation_under("snakemake.cli", backend="slurm", **usual)
    assert "one local core" in invocation_under("snakemake.api").notes[0]
    displaced = invocation_under("snakemake.cli", executor=None, **usual | {"nolock": False})
    assert "--workflow-profile" in displaced.notes[0]


def test_on_macos_a_forked_child_need_not_ask_the_system_for_proxies(monkeypatch):
    monkeypatch.setattr(isolation, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(isolation.os, "environ", {})
    monkeypatch.setattr("urllib.request.getproxies", lambda: {"https": "http://localhost:3128"})
    isolation._settle_proxies()
    assert isolation.os.environ.keys() == {"https_proxy", "no_proxy"}


def test_the_workflow_catalog_finds_what_it_asks_for():
    for name in ("workflow/Snakefile", "config/README.md", ".snakemake-workflow-catalog.yml"):
        assert (ROOT / name).is_file()
