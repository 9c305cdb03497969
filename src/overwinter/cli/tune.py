import sys
from pathlib import Path
from typing import Annotated

import typer

from overwinter.cli.arguments import CoresOption, study_path
from overwinter.errors import OverwinterError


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
    from overwinter.pipeline.launch import run_workflow, with_profiles
    from overwinter.report.tuning import tuning_notes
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
