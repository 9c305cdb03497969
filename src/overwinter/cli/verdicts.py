"""The commands that take a study from its plan to a checked verdict."""

import os
import sys
import textwrap
from typing import Annotated

import typer

from overwinter.cli.arguments import CoresOption, StudyArgument, study_path
from overwinter.errors import OverwinterError
from overwinter.layout import Layout

_EXIT_CODES = {"ACCEPT": 0, "REJECT": 3, "INCONCLUSIVE": 4}  # 1 is an error, and 2 bad usage
_LAPSED = 5
_MARKS = {True: "ok", False: "FAIL", None: "unknown"}


def power(
    study: StudyArgument,
    pilot_seeds: Annotated[int, typer.Option(min=3, max=1000, help="Counted from 1000.")] = 12,
    power: Annotated[
        float, typer.Option(min=0.5, max=0.999, help="The chance of passing to aim for.")
    ] = 0.8,
    cores: CoresOption = "all",
) -> None:
    """Estimate how many seeds each gate needs, from a pilot run on tuning seeds."""
    import pandas as pd

    from overwinter.analysis.power import seeds_needed
    from overwinter.pipeline.launch import run_workflow
    from overwinter.study.schema import ENOUGH_SEEDS
    from overwinter.study.study import load_study

    loaded = load_study(study_path(study))
    if not loaded.file.gates:
        raise OverwinterError(f"{loaded.path} has no gates.")
    pilot = ["--config", "quick=true", f"quick_seeds={pilot_seeds}"]
    run_workflow([loaded.path], ["--cores", cores, "--until", "judge_study", *pilot])
    tests = pd.read_parquet(Layout().quick().of(loaded.name).tests)
    family = max(int((tests["test"] != "threshold").sum()), 1)

    print(f"Seeds for a gate to pass with a chance of {power:.0%}.")
    print(f"The study has {len(loaded.seeds)}.")
    fewest = 0 if loaded.samples else ENOUGH_SEEDS  # real logs cannot be drawn at will
    if fewest:
        print(f"None gets fewer than {fewest}, since a pilot cannot show a rare failure.")
    width = max(map(len, loaded.file.gates))
    for name, gate in loaded.file.gates.items():
        need = seeds_needed(gate, tests[tests["gate"] == name], loaded.file.alpha / family, power)
        answer = need.reason
        if need.seeds:
            seeds = max(need.seeds, fewest)
            answer = f"{seeds} (more than it has)" if seeds > len(loaded.seeds) else str(seeds)
        print(f"  {name:{width}}  {answer}")
    print(
        f"This takes the effects on {pilot_seeds} tuning seeds as true, and tests each comparison "
        f"at alpha / {family}, which is Holm's strictest step. A small pilot is a rough guide."
    )


def register(
    study: StudyArgument,
    amend: Annotated[
        str | None,
        typer.Option(metavar="REASON", help="Replace the plan, and keep the earlier one."),
    ] = None,
) -> None:
    """Record a study's plan in a lock beside it. Commit that before you run the study."""
    from overwinter.datasets.fetching import fetch
    from overwinter.study import registration
    from overwinter.study.looks import known_looks
    from overwinter.study.schema import ENOUGH_SEEDS, FIRST_TUNING_SEED
    from overwinter.study.study import load_study
    from overwinter.sweep.study_cells import cells_now, is_a_result_stored

    loaded = load_study(study_path(study))
    if absent := {data for point in loaded.points for data in point.schedule.absent_data}:
        for data in absent:  # only its tasks can show whether a log has been seen
            fetch(data)
        loaded = load_study(loaded.path)
    files, lock = Layout().of(loaded.name), registration.lock_path(loaded)
    simulated = sum(cells_now(loaded).finished)
    if not registration.register(loaded, files, amend, simulated, is_a_result_stored(loaded)):
        print(f"{lock} already holds this plan.")
        return
    print(f"Wrote {lock}. Commit it, then run the study.")
    if simulated:
        print(f"The lock records that {simulated:,} of its cells had already been simulated.")
    status = registration.registration_status(loaded, files)
    assert status is not None
    for reason in status.differences:
        print(f"Warning: the verdict will be exploratory: {reason}.")
    is_generated = not (loaded.samples or loaded.reruns_one_order)
    if status.seeds_seen and not status.differences:
        print("Its result is known, so it stays registered only if no gate gains a pass.")
    elif status.seeds_seen and is_generated:
        used = [seed for look in known_looks() for seed in look.seeds] + loaded.seeds
        first = max((seed + 1 for seed in used if seed < FIRST_TUNING_SEED), default=0)
        print(f"Amend it to fresh ones, such as `seed: {{from: {first}, count: {ENOUGH_SEEDS}}}`.")
    if is_generated and len(loaded.seeds) < ENOUGH_SEEDS:
        print(f"Warning: few seeds can miss a rare failure. Confirm on {ENOUGH_SEEDS} or more.")


def verdict(study: StudyArgument) -> None:
    """Print a study's verdict. It starts no run.

    The exit code is 0 for accept, 3 for reject, 4 for inconclusive or no gates, 5 for an accept
    whose lock no longer holds, and 1 if the study is invalid, unfinished, or changed since its
    verdict.
    """
    from overwinter.pipeline.config import Config
    from overwinter.pipeline.freshness import why_stale
    from overwinter.pipeline.recheck import found_changes
    from overwinter.report.answers import answer_of, verdict_word
    from overwinter.report.comparisons import in_words
    from overwinter.report.findings import read_finding
    from overwinter.study.study import load_study

    loaded = load_study(study_path(study))
    files = Layout().of(loaded.name)
    if not files.verdict.exists():
        raise OverwinterError(f"{loaded.name} has no verdict in {files.results}. Run it first.")
    finding = read_finding(files.verdict, [], files.runs)
    if found_changes([loaded], Config()):
        loaded = load_study(loaded.path)
    if reason := why_stale(loaded, files):
        raise OverwinterError(f"{files.verdict} is out of date: {reason}. Run it again.")
    record = finding.record

    print(f"{verdict_word(record)} ({finding.status})")
    for gate in finding.gates:
        worst = in_words(gate.rows[0], gate.axes)
        figure = "; ".join(filter(None, [worst.figure, worst.note]))
        print(f"  {gate.outcome:12} {gate.name} ({gate.claim}): {worst.who}: {figure}")
    print(answer_of(record, files.summary))
    if finding.gates:
        print(finding.blind_spot)
    for caveat in finding.caveats:
        print(caveat)
    has_lapsed = record["registration"] and not record["registered"]
    raise typer.Exit(_EXIT_CODES[record["verdict"]] or (_LAPSED if has_lapsed else 0))


def verify(
    study: StudyArgument,
    sample: Annotated[
        int | None, typer.Option(min=1, help="Cells to simulate. 24, or all with no runs table.")
    ] = None,
    all_: Annotated[bool, typer.Option("--all", help="Simulate every cell.")] = False,
    cores: Annotated[
        int | None, typer.Option("--cores", "-c", min=1, help="By default, all.")
    ] = None,
    export_replies: Annotated[
        bool,
        typer.Option(
            "--export-replies",
            help="Keep a real model's replies beside the results, to verify with no server.",
        ),
    ] = False,
) -> None:
    """Simulate cells afresh, recompute the tables and the verdict, and ask git about the lock.

    The exit code is 0 only if all that could be checked agrees with what is stored.
    """
    from overwinter.study.study import load_quietly
    from overwinter.verification import verify as verification

    loaded, agrees = load_quietly(study_path(study)), True
    count = sys.maxsize if all_ else sample
    for check in verification.verify(loaded, count, cores or os.cpu_count() or 1, export_replies):
        agrees &= check.agrees is not False
        detail = textwrap.indent(check.detail, " " * 21).lstrip()
        print(f"{_MARKS[check.agrees]:9}{check.name:12}{detail}", flush=True)
    raise typer.Exit(0 if agrees else 1)
