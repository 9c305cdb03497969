import os
import sys
from itertools import takewhile
from typing import Annotated

import typer

from overwinter.cli.arguments import CoresOption, study_path
from overwinter.errors import OverwinterError
from overwinter.pipeline.launch import snakemake_command, with_profiles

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
