"""The commands that run studies, and look after a long run."""

import faulthandler
import os
import sys
import traceback
from itertools import takewhile
from pathlib import Path
from typing import Annotated

import typer

from overwinter.cli.arguments import (
    AtOption,
    BudgetOption,
    CoresOption,
    PolicyOption,
    StudyArgument,
    coordinates,
    study_path,
)
from overwinter.errors import OverwinterError
from overwinter.pipeline.launch import run_workflow, snakemake_command, with_profiles

_DETAIL = {"-p", "--printshellcmds", "--verbose", "-q", "--quiet"}
_COUNTS_ONLY = ("--quiet", "rules", "host", "reason")


def run(
    arguments: Annotated[
        list[str],
        typer.Argument(metavar="STUDY... [SNAKEMAKE OPTIONS]", help="Study files come first."),
    ],
    cores: CoresOption = "all",
    dry_run: Annotated[
        bool, typer.Option("--dry-run", "-n", help="Say how many cells are missing, and stop.")
    ] = False,
) -> None:
    """Run studies, and write results/ and figures/ in the current folder.

    Only missing cells are simulated. Other options go to Snakemake. To submit to a cluster, add
    `--profile slurm` or `--profile generic`.
    """
    names = list(takewhile(lambda argument: not argument.startswith("-"), arguments))
    if not names:
        raise OverwinterError("name the study files first, before any of Snakemake's options.")
    options = ["--cores", cores, *arguments[len(names) :]]
    if dry_run:
        options += ["--dry-run", *(() if _DETAIL.intersection(options) else _COUNTS_ONLY)]
    command = snakemake_command([study_path(name) for name in names], with_profiles(options))
    # Snakemake takes this process's place, so that signals reach it directly.
    sys.stdout.flush()
    os.execv(command[0], command)


def tune(
    arguments: Annotated[
        list[str],
        typer.Argument(metavar="STUDY [SNAKEMAKE OPTIONS]", help="A study with a `tune` key."),
    ],
    cores: CoresOption = "all",
) -> None:
    """Search each policy's parameters, with as many trials for each, and write STUDY-tuned.yaml.

    Trials are ordinary cells on tuning seeds or logs, so running again resumes. Other options go
    to Snakemake, as for `run`.
    """
    from overwinter.report.findings import tuning_notes
    from overwinter.study.document import read_document
    from overwinter.tuning.tune import tune_study

    study, *others = arguments
    if study.startswith("-") or (others and not others[0].startswith("-")):
        raise OverwinterError("name one study file first, before any of Snakemake's options.")
    if {"-n", "--dry-run", "--dryrun"}.intersection(others):
        raise OverwinterError("a search has no dry run: each round depends on the one before.")
    options = with_profiles(["--until", "simulate_cells", "--cores", cores, *others])

    def run(trials: Path) -> None:
        run_workflow([trials], options, takes_config=True)

    path = tune_study(study_path(study), run, lambda line: print(line, file=sys.stderr))
    tuned = read_document(path).data["tuned"]
    print(*tuning_notes({"tuned": tuned, "grid": {"policy": list(tuned)}}), sep="\n")
    print(f"Wrote {path}. Next: overwinter register {path}")


def status(
    studies: Annotated[
        list[str] | None,
        typer.Argument(metavar="[STUDY]...", help="By default, every study of this folder."),
    ] = None,
) -> None:
    """Show the cells done and missing, and a rough time for the rest. It writes nothing."""
    from overwinter.sweep.status import status_lines, studies_here

    paths = [study_path(name) for name in studies] if studies else studies_here()
    if not paths:
        raise OverwinterError("no study has been run in this folder. Name a study file.")
    for line in status_lines(paths):
        print(line)


def replay(
    study: StudyArgument,
    policy: PolicyOption = None,
    budget: BudgetOption = None,
    at: AtOption = None,
    seed: Annotated[int | None, typer.Option(min=0, help="By default the study's first.")] = None,
    record: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.parquet", help="Write a row for each task (cycle, cases and questions)."
        ),
    ] = None,
) -> None:
    """Simulate one cell in the foreground, and print its metrics or a full traceback.

    It has no time limit, and adds nothing to the store. Ctrl-C shows where a policy hangs.
    """
    from overwinter.pipeline.recheck import vectors_changed
    from overwinter.study.looks import keep_look, look_at_cell
    from overwinter.study.selection import select_point
    from overwinter.study.study import load_study
    from overwinter.sweep.record_file import RecordKeeper
    from overwinter.sweep.simulator import Simulator
    from overwinter.sweep.study_cells import cell_at

    loaded = load_study(study_path(study))
    point = select_point(loaded, coordinates(policy, budget, at))
    cell = cell_at(point, loaded.seeds[0] if seed is None else seed)
    simulator = RecordKeeper(loaded, point, record) if record else Simulator()
    vectors_changed(loaded, [point])
    faulthandler.enable()
    try:
        result = simulator(cell)
    except BaseException:
        traceback.print_exc()
        raise typer.Exit(1) from None
    if isinstance(simulator, RecordKeeper):
        simulator.write(cell.seed)
    keep_look(look_at_cell(loaded, point, cell.seed))
    for name, value in result.metrics.items():
        print(f"{name}: {'null' if value is None else value}")


def prune(
    delete: Annotated[
        bool, typer.Option("--delete", help="Delete the cells that no study uses.")
    ] = False,
) -> None:
    """Merge the store's shards, and show how many cells no study uses."""
    from overwinter.sweep.pruning import prune_store

    for line in prune_store(delete):
        print(line)


def serve(
    model: Annotated[
        str, typer.Argument(help="One of the SmolLM2 instruct models, by its Hugging Face name.")
    ] = "HuggingFaceTB/SmolLM2-135M-Instruct",
    revision: Annotated[str, typer.Option(help="A commit, branch or tag.")] = "main",
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8080,
    threads: Annotated[int | None, typer.Option(min=1, help="By default, every core.")] = None,
) -> None:
    """Install and start a local server with a small open model. Ctrl-C stops it."""
    from overwinter.models.endpoint import URL_VARIABLE, Model
    from overwinter.models.server import server_command

    served, command = server_command(Model(model, revision), port, threads)
    print(f"In a study's world:  model: {served.name}, revision: {served.revision}")
    print(f"Where it runs:       export {URL_VARIABLE}=http://127.0.0.1:{port}/v1", flush=True)
    os.execv(command[0], command)
