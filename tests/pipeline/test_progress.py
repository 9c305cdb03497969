"""The line of progress, and what a run says at its end."""

import io
import re
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from support import small_study, write_study

from overwinter.errors import OverwinterError
from overwinter.layout import Layout
from overwinter.pipeline import console, launch, progress_line
from overwinter.pipeline.console import Progress
from overwinter.pipeline.job_status import Counter
from overwinter.pipeline.progress_line import RELAY, Terminal
from overwinter.sweep.failures import LIMIT_OPTION

GATE = {"metric": "post_reactivation", "policy": "quota", "versus": "lru", "test": "greater"}


@pytest.fixture
def clock(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(progress_line.time, "monotonic", lambda: now[0])
    return now


def test_it_counts_the_cells_that_jobs_have_finished(faulty):
    plan = faulty.plan(job_size=5)
    progress = Progress(plan)
    assert progress.text().startswith("Simulated 0 of 10 cells")
    faulty.work(plan, jobs=1)
    assert progress.text().startswith("Simulated 5 of 10 cells")
    faulty.work(plan)
    assert progress.text().startswith("Making tables and figures")


def test_the_time_left_follows_the_real_pace(faulty, clock):
    plan = faulty.plan(job_size=5)
    plan.jobs = {name: replace(job, estimate=600) for name, job in plan.jobs.items()}
    progress = Progress(plan)
    clock[0] += 3600  # in a queue
    assert progress.text() == "Simulated 0 of 10 cells"
    clock[0] += 360
    for name in plan.jobs:
        Counter(Layout().receipt(name)).set(1, 5)
    assert progress.text() == "Simulated 2 of 10 cells, about 24 min left"


@pytest.mark.integration
def test_jobs_run_in_mixed_order_so_that_the_first_show_the_pace_of_the_rest(here):
    """The order is arbitrary, so this fails by chance about once in 180,000 runs."""
    grid = {"policy": ["lru", "nichemem"], "seed": 10}
    here.write("s.yaml", small_study(grid=grid))
    options = ("--cores", "1", "--until", "simulate_cells", "--config", "job_size=1")
    here.overwinter("run", "s.yaml", *options)
    (log,) = Path(".snakemake/log").iterdir()
    jobs = map(Path, re.findall(r"input: (\S+/jobs/\w+\.json)", log.read_text()))
    first_half = ["nichemem" in job.read_text() for job in jobs][:10]
    assert len(first_half) == 10
    assert not all(first_half)


def test_a_terminal_gets_one_line_that_fits_and_is_erased(monkeypatch):
    screen = io.StringIO()
    screen.isatty = lambda: True
    monkeypatch.setattr("sys.stderr", screen)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "40")
    terminal = Terminal()
    terminal.say("progress", "a\n\033[b]")
    terminal.say("progress", "x" * 500)
    terminal.stop_progress()
    assert "a  [b]" in screen.getvalue()
    assert "x" * 39 in screen.getvalue()
    assert "x" * 41 not in screen.getvalue()
    assert screen.getvalue().endswith("\033[2K")


def test_a_log_gets_a_line_now_and_then(clock, capsys):
    terminal = Terminal()
    for second in range(24 * 3600):
        clock[0] = second
        terminal.say("progress", str(second))
    lines = capsys.readouterr().err.splitlines()
    assert lines[:3] == ["30", "60", "90"]
    assert len(lines) < 80


def test_many_studies_end_with_a_short_line_each(here, monkeypatch):
    monkeypatch.setattr(console, "MOST_IN_FULL", 1)
    held = here.write("config/studies/first/held.yaml", small_study(gates={"g": GATE}))
    gates = {"g": GATE, "far": GATE | {"margin": 0.99}}
    mixed = here.write("config/studies/second/mixed.yaml", small_study(gates=gates))
    here.run(held, mixed)
    assert list(console.findings(here.plan(held, mixed))) == [
        "held: ACCEPT (exploratory). 1 gate holds.",
        "mixed: REJECT (exploratory). 1 gate holds, 1 rejected.",
        "Report: results/report.html",
    ]

    here.edit(mixed, "0.99", "0.01")
    plan = here.plan(held, mixed)
    plan.begin()
    (only,) = console.findings(plan)
    assert only.startswith("held: ACCEPT (exploratory). quota is ")


def test_the_notes_of_steps_are_shown_and_what_a_policy_printed_is_not(faulty):
    plan = faulty.plan()
    write_study(Layout().log(next(iter(plan.jobs))), "Warning: from a policy\n")
    write_study(Layout().log("check/0"), "Note: 3 rows were left out.\nchatter\n")
    assert console.step_notes(plan) == ["Note: 3 rows were left out."]


def test_a_study_that_is_left_out_of_the_report_is_named_at_the_end(here, capsys):
    here.write("results/old/verdict.json", "{")
    here.run(here.write("s.yaml", small_study()))
    write_study(Layout().log("publish"), capsys.readouterr().err)
    (note,) = console.step_notes(here.plan("s.yaml"))
    assert "left out of the report: results/old/verdict.json" in note


@pytest.mark.parametrize(
    ("call", "hint", "shown"),
    [
        (lambda: launch.run_quietly([Path("s")], cores="1"), "`--cell-seconds N`", ""),
        (lambda: launch.run_workflow(["s"], [], takes_config=True), LIMIT_OPTION, "Note: x\n"),
        (
            lambda: launch.run_workflow(["a b.yaml"], ["--config", "quick=true"]),
            "`overwinter run 'a b.yaml' --config cell_seconds=N quick=true`",
            "Note: x\n",
        ),
    ],
)
def test_the_hint_for_a_hung_cell_suits_the_command(monkeypatch, capsys, call, hint, shown):
    said = [("note", "Note: x"), ("result", "Report: y"), ("error", f"allow `{LIMIT_OPTION}`.")]
    code = f"""
import os
from overwinter.pipeline.progress_line import Relay
print("Error: what a policy printed")
for message in {said}:
    Relay(int(os.environ["{RELAY}"])).say(*message)
raise SystemExit(1)
"""
    failing = [sys.executable, "-c", code]
    monkeypatch.setattr(launch, "snakemake_command", lambda *_: failing)
    with pytest.raises(OverwinterError) as raised:
        call()
    assert hint in str(raised.value)
    assert "policy printed" not in str(raised.value)
    assert capsys.readouterr().err == shown
