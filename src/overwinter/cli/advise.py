from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from overwinter.cli.log_flags import with_log_flags
from overwinter.errors import OverwinterError


@with_log_flags
def advise(
    log: Annotated[
        str,
        typer.Argument(
            metavar="LOG",
            help="A file with a row a task, a file or folder of an agent's runs, "
            "a git repository, or an AgentMemory.",
        ),
    ],
    *,
    target: Annotated[
        float,
        typer.Option(help="A share: of unlimited memory's hits or, without text, the retention."),
    ] = 0.9,
    policy: Annotated[
        list[str] | None,
        typer.Option(help="Compare only these, and lru: a name or file.py:Class. Repeatable."),
    ] = None,
    budget: Annotated[
        list[int] | None,
        typer.Option(min=1, max=10**15, help="Try only these, in tokens. Repeatable."),
    ] = None,
    cores: Annotated[str, typer.Option("--cores", "-c", help="A number, or 'all'.")] = "all",
    namespace: Annotated[str | None, typer.Option(help="Of an AgentMemory with several.")] = None,
    given: dict[str, Any],
) -> None:
    """Name the policy, and the smallest budget, that suit a log of work.

    Given `text` and `answer`, or a git repository, it replays the real texts and counts hits.
    Given only `family`, the order of work is real and success is modelled. Study files, results/
    and figures/ are written in the current folder.
    """
    from overwinter.advice import advise as modelled
    from overwinter.advice.choice import setup_for
    from overwinter.advice.setup import Setup
    from overwinter.advice.studies import run_with_progress
    from overwinter.advice.text import advise as measured
    from overwinter.advice.text.journal import journal_setup

    if not 0 < target <= 1:
        raise OverwinterError(
            f"--target is a share above 0 and up to 1, such as 0.9, not {target:g}."
        )
    setup = journal_setup(log, namespace, given) or setup_for(Path(log), given)
    asked = target, policy or [], budget or [], partial(run_with_progress, cores=cores)
    for part in (
        modelled.advise(setup, *asked)
        if isinstance(setup, Setup)
        else measured.advise(setup, *asked)
    ):
        print(part, end="\n\n", flush=True)
