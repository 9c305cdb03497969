"""Studies on a real Slurm, which `make test-slurm` starts in namespaces of its own."""

import os
import subprocess

import pytest
from faulty import CELLS
from pandas.testing import assert_frame_equal
from support import ROOT, wait_until

pytestmark = pytest.mark.skipif(
    "OVERWINTER_TEST_SLURM" not in os.environ, reason="needs the Slurm of `make test-slurm`"
)

NO_ACCOUNTING = ["--slurm-status-command", "squeue", "--slurm-no-account"]
SLURM = [*NO_ACCOUNTING, "--slurm-init-seconds-before-status-checks", "2"]
SUBMIT = "sbatch --parsable --time {resources.runtime} --mem {resources.mem_mb}"
GENERIC = ["--cluster-generic-submit-cmd", SUBMIT, "--seconds-between-status-checks", "1"]


def slurm_jobs():
    """Every job that the controller knows: its state, minutes and megabytes, by its number."""
    command = ["squeue", "--noheader", "--states=all", "--noconvert", "--format=%i %T %l %m"]
    rows = map(str.split, subprocess.check_output(command, text=True).splitlines())
    return {
        int(number): (state, int(limit.split(":")[0]), int(memory.rstrip("M")))
        for number, state, limit, memory in rows
    }


def cancel_one_job_of(faulty, command, meanwhile=lambda: None):
    """Runs the study in two jobs, and cancels the second in its third cell."""
    earlier = slurm_jobs()
    faulty.cue({3000: "waits"})
    with faulty.started(*command, "--config", "job_size=5") as run:
        wait_until(faulty.waiting, run)
        meanwhile()
        cancelled = int(faulty.waiting())
        subprocess.run(["scancel", str(cancelled)], check=True)
        wait_until(lambda: slurm_jobs()[cancelled][0] == "CANCELLED", run)
        faulty.uncue()
        assert run.wait(300) == 0, run.output()

    jobs = {number: job for number, job in slurm_jobs().items() if number not in earlier}
    assert len(jobs) == 3  # so the later steps ran on the submit host
    _, minutes, megabytes = jobs[cancelled]
    assert jobs[max(jobs)][1:] == (2 * minutes, 2 * megabytes)
    assert faulty.budgets_started() == [1000, 2000, 3000, 3000, 4000, 5000]
    assert len(faulty.stored_cells()) == CELLS


def test_snakemake_survives_a_cancelled_job_and_a_broken_config(faulty, clean_runs):
    studies = faulty.path / "config" / "studies"
    studies.mkdir(parents=True)
    for name in ("main.yaml", "faulty.py"):
        (faulty.path / name).rename(studies / name)
    config = faulty.path / "config" / "config.yaml"
    config.write_text("studies: [main]\n")

    def break_what_a_node_must_not_read():
        for path in (config, studies / "main.yaml"):
            path.write_text("not: [yaml")

    profile = ["--profile", ROOT / "workflow" / "profiles" / "slurm"]
    command = ["snakemake", "--snakefile", ROOT / "workflow" / "Snakefile", *profile, *SLURM]
    cancel_one_job_of(faulty, command, break_what_a_node_must_not_read)
    assert_frame_equal(faulty.runs("main"), clean_runs, check_exact=True)


def test_overwinter_run_survives_a_cancelled_job_on_any_scheduler(faulty, clean_runs):
    name = 'l\'été; $(touch pwned) "x"'
    (faulty.path / "main.yaml").rename(faulty.path / f"{name}.yaml")
    run = ["overwinter", "run", f"{name}.yaml", "--cores", "1", "--profile", "generic"]
    cancel_one_job_of(faulty, [*run, *GENERIC])
    assert_frame_equal(faulty.runs(name), clean_runs, check_exact=True)
    assert not (faulty.path / "pwned").exists()


def test_a_quick_run_on_slurm_is_packed_for_a_queue(faulty):
    earlier = slurm_jobs()
    run = ["run", "main.yaml", "--profile=slurm", *SLURM, "--config", "quick=true"]
    assert "in 1 job." in faulty.overwinter(*run, "quick_seeds=120")  # locally it would be two
    assert len(slurm_jobs()) == len(earlier) + 1
    assert len(faulty.runs("_quick/main")) == 120 * CELLS
    assert not faulty.stored_cells()
