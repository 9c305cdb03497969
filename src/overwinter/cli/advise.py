import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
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
        typer.Option(
            help="A name or file.py:Class: compare only these, and lru. A mapping, such as "
            "'{type: ttl, days: 90}': your present rule, as the baseline. Repeatable."
        ),
    ] = None,
    budget: Annotated[
        list[int] | None,
        typer.Option(min=1, max=10**15, help="Try only these, in tokens. Repeatable."),
    ] = None,
    cores: Annotated[str, typer.Option("--cores", "-c", help="A number, or 'all'.")] = "all",
    namespace: Annotated[str | None, typer.Option(help="Of an AgentMemory with several.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print only JSON, for scripts.")] = False,
    cell_seconds: Annotated[
        int | None, typer.Option(min=1, max=10**8, help="How long one replay may take.")
    ] = None,
    given: dict[str, Any],
) -> None:
    """Name the policy, and the smallest budget, that suit a log of work.

    Given `text` and `answer`, it replays the real texts and counts hits. Given only `family`, the
    order of work is real and success is modelled. Given only `text`, it first finds the families.
    Study files, results/ and figures/ are written in the current folder.
    """
    from overwinter.advice.advise import advise as advice_for
    from overwinter.advice.candidates import candidates_from
    from overwinter.advice.studies import AdviceRequest
    from overwinter.pipeline.launch import run_quietly

    def run(studies: Sequence[Path], tables_only: bool) -> None:
        run_quietly(studies, cores=cores, cell_seconds=cell_seconds, tables_only=tables_only)

    def say(part: str) -> None:
        if part and not as_json:
            print(part, end="\n\n", file=stdout, flush=True)

    if not 0 < target <= 1:
        raise OverwinterError(
            f"--target is a share above 0 and up to 1, such as 0.9, not {target:g}."
        )
    stdout = sys.stdout
    with redirect_stdout(sys.stderr):  # what a user's policy prints must not spoil the JSON
        request = AdviceRequest(target, candidates_from(policy or []), budget or [], run, say)
        advice = advice_for(log, given, request, namespace)
    if as_json:
        print(advice.as_json())
