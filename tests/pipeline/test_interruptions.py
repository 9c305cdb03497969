"""Real runs that are stopped in mid-sweep, and then given again."""

import os
import signal
import time

import psutil
import pytest
from faulty import BUDGETS, CELLS
from pandas.testing import assert_frame_equal
from support import has_ended, missing_cells, wait_until

pytestmark = pytest.mark.integration

RUN = ("run", "main.yaml", "--cores", "1", "--config", "job_size=5")
BEFORE_THE_WAIT = 2  # cells of the second job


@pytest.mark.parametrize(
    ("kill", "number", "kept"),
    [
        (os.killpg, signal.SIGINT, BEFORE_THE_WAIT),
        (os.killpg, signal.SIGKILL, 0),
        (os.kill, signal.SIGKILL, BEFORE_THE_WAIT),
    ],
    ids=["ctrl-c", "kill -9 of everything", "kill -9 of snakemake alone"],
)
def test_the_same_command_finishes_a_stopped_run(faulty, clean_runs, kill, number, kept):
    faulty.work(faulty.plan(job_size=5), jobs=1)
    faulty.cue({3000: "waits"})
    with faulty.started("overwinter", *RUN) as run:
        wait_until(faulty.waiting, run)
        children = psutil.Process(run.pid).children(recursive=True)
        kill(run.pid, number)
        assert run.wait() != 0
        wait_until(lambda: all(map(has_ended, children)))
        assert "Traceback" not in run.output()
    assert len(faulty.stored_cells()) == 5 + kept
    assert not (faulty.path / "results" / "main" / "verdict.json").exists()

    faulty.uncue()
    assert missing_cells(faulty.overwinter(*RUN)) == 5 - kept
    assert len(faulty.stored_cells()) == CELLS
    assert_frame_equal(faulty.runs("main"), clean_runs, check_exact=True)


def test_a_workflow_starts_no_more_jobs_once_the_command_that_called_it_has_died(faulty):
    faulty.cue(dict.fromkeys(BUDGETS, "waits"))
    call = "run_workflow(['main.yaml'], ['--cores', '1', '--config', 'job_size=1'])"
    with faulty.started("python", "-c", f"from overwinter.pipeline.launch import *; {call}") as run:
        wait_until(faulty.waiting, run)
        children = psutil.Process(run.pid).children(recursive=True)
        run.kill()
        time.sleep(2)  # for its next line of progress
        faulty.uncue()
        wait_until(lambda: all(map(has_ended, children)))
    assert len(faulty.budgets_started()) == 1


def test_a_run_keeps_out_another_and_prune_but_not_status(faulty, clean_runs):
    def files():
        return {path: path.lstat().st_mtime_ns for path in faulty.path.rglob("*")}

    faulty.work(faulty.plan(job_size=5), jobs=1)
    faulty.cue({3000: "waits"})
    with faulty.started("overwinter", *RUN) as run:
        wait_until(faulty.waiting, run)
        before = files()
        assert faulty.overwinter("status").split("\n")[1].split()[:4] == ["main", "5", "5", "0"]
        assert "another run is using" in faulty.overwinter("prune", "--delete", ok=False)
        assert files() == before
        assert "another run is using" in faulty.overwinter(*RUN, ok=False)
        faulty.uncue()
        assert run.wait() == 0, run.output()
    assert len(faulty.stored_cells()) == CELLS
    assert_frame_equal(faulty.runs("main"), clean_runs, check_exact=True)
