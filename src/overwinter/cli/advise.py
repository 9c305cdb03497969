from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from overwinter.cli.log_flags import with_log_flags
from overwinter.errors import OverwinterError


@with_log_flags
def advise(
    log: Annotated[Path, typer.Argument(metavar="LOG", help="A file with a row for each task.")],
    *,
    target: Annotated[float, typer.Option(help="The retention to reach, as a share.")] = 0.9,
    policy: Annotated[
        list[str] | None,
        typer.Option(help="Compare only these, and lru: a name or file.py:Class. Repeatable."),
    ] = None,
    budget: Annotated[
        list[int] | None,
        typer.Option(min=1, max=10**15, help="Try only these, in tokens. Repeatable."),
    ] = None,
    cores: Annotated[str, typer.Option("--cores", "-c", help="A number, or 'all'.")] = "all",
    given: dict[str, Any],
) -> None:
    """Name the policy and the smallest budget that keep a log's dormant skills.

    The order and times of the work are the log's, and success is modelled. Two study files,
    results/ and figures/ are written in the current folder.
    """
    from overwinter.advice import advise as advice
    from overwinter.advice.setup import Setup
    from overwinter.advice.studies import run_study

    if not 0 < target <= 1:
        raise OverwinterError(
            f"--target is a share above 0 and up to 1, such as 0.9, not {target:g}."
        )
    run = partial(run_study, cores=cores)
    for part in advice.advise(Setup(log, given), target, policy or [], budget or [], run):
        print(part, end="\n\n", flush=True)
