"""The commands that take a user's log or trace, and the flags that say how to read it."""

import functools
import inspect
import json
import sys
from collections.abc import Callable, Collection, Sequence
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from overwinter.cli.arguments import (
    AtOption,
    BudgetOption,
    CoresOption,
    PolicyOption,
    coordinates,
    study_path,
)
from overwinter.errors import OverwinterError
from overwinter.logs.options import OF_TEXTS, SeveralFamilies, TimeFormat

_MOST = 10**9
Trace = Annotated[Path, typer.Argument(metavar="FILE", help="JSON Lines, an event a line.")]
Namespace = Annotated[str | None, typer.Option(help="Of an AgentMemory with several.")]


def _dormancy(text: str | None) -> int | str | None:
    from overwinter.streams.silence import check_dormancy

    if text is None:
        return None
    try:
        if (tasks := int(text)) >= 0:
            return tasks
    except ValueError:
        text = text.strip().lower()
    try:
        check_dormancy(text)
    except ValueError as error:
        raise typer.BadParameter(str(error).replace("`dormancy`", "it")) from None
    return text


# Each has the name of the study file's key that it sets, and none has a default of its own.
_FLAGS: dict[str, tuple[Any, str, dict[str, Any]]] = {
    "text_column": (str, "The column with the task's text, if not 'text'.", {}),
    "answer_column": (str, "The column with what resolved it, if not 'answer'.", {}),
    "answer_separator": (str, "What stands between several answers in one cell.", {}),
    "evidence_separator": (str, "The same, for the ids of a question's evidence.", {}),
    "label_column": (str, "A column that the agent knows before each task.", {}),
    "feedback": (
        Literal["notes", "outcome", "none"],
        "Whether the agent learns which notes helped, only the outcome, or nothing.",
        {},
    ),
    "kinds": (bool, "Whether it tells a lesson after a miss from an episode (default: yes).", {}),
    "keys": (
        Literal["fresh", "stable"],
        "A new key for each note (default), or one an answer.",
        {},
    ),
    "embedder": (str, "minilm (the default), lexical, endpoint:MODEL or file.py:function.", {}),
    "search": (str, "For every policy: hybrid (the default), another, or none for its own.", {}),
    "archive": (bool, "With notes and questions: whether evicted notes are still searched.", {}),
    "top_k": (int, "Notes that a task is shown (default 3).", {"min": 1, "max": 1000}),
    "dormancy": (
        str,
        "A longer silence ends in a return: tasks (default 100), or a time such as 90d, 2w or 1y.",
        {"callback": _dormancy, "metavar": "TASKS|TIME"},
    ),
    "family_column": (str, "Without text: the column with the kind of task, if not 'family'.", {}),
    "family_separator": (str, "Without text: what stands between several families in a cell.", {}),
    "skill_tokens": (
        int,
        "Without text: the size of a family's note (default 100).",
        {"min": 1, "max": _MOST},
    ),
    "several_families": (
        SeveralFamilies,
        "Without text: a row with several is a task of the first (default), or a task of each.",
        {},
    ),
    "time_column": (str, "The column with the time, if not 'time'.", {}),
    "time_format": (TimeFormat, "How to read times that are ambiguous.", {}),
    "encoding": (str, "Of a text file that is not UTF-8, such as cp1252 or utf-16.", {}),
    "sheet": (str, "The workbook's sheet, if several hold a log.", {}),
    "tasks_per_day": (float, "The pace of a log that has no times.", {"min": 1e-6, "max": _MOST}),
    "last": (int, "Keep only this many of the latest tasks.", {"min": 1}),
}


def with_log_flags(command: Callable[..., None], only: Collection[str] = ()) -> Callable[..., None]:
    """Offers the flags in place of the command's `given`, which gets those that the user set."""
    flags = {name: flag for name, flag in _FLAGS.items() if not only or name in only}

    @functools.wraps(command)
    def flagged(**arguments: Any) -> None:
        values = {name: arguments.pop(name) for name in flags}
        for name, value in values.items():
            if value != value:  # NaN passes every range check
                raise OverwinterError(f"--{name.replace('_', '-')} must be a number.")
        command(**arguments, given={name: v for name, v in values.items() if v is not None})

    own = [p for p in inspect.signature(command).parameters.values() if p.name != "given"]
    added = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=None,
            annotation=Annotated[kind | None, typer.Option(help=text, **limits)],
        )
        for name, (kind, text, limits) in flags.items()
    ]
    flagged.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
    flagged.__annotations__ = {each.name: each.annotation for each in [*own, *added]}
    return flagged


@with_log_flags
def advise(
    log: Annotated[
        str,
        typer.Argument(
            metavar="LOG",
            help="A file of tasks or of notes and questions, a file or folder of an agent's runs, "
            "a git repository, or an AgentMemory.",
        ),
    ],
    *,
    target: Annotated[
        float,
        typer.Option(help="The share to keep of the hits that the same search has with no budget."),
    ] = 0.9,
    policy: Annotated[
        list[str] | None,
        typer.Option(
            help="A name or file.py:Class: compare only these with the baseline. A mapping, such "
            "as '{type: ttl, days: 90}': your present rule, as the baseline. Repeatable."
        ),
    ] = None,
    budget: Annotated[
        list[int] | None,
        typer.Option(min=1, max=10**15, help="Try only these, in tokens. Repeatable."),
    ] = None,
    cores: CoresOption = "all",
    namespace: Namespace = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print only JSON, for scripts.")] = False,
    cell_seconds: Annotated[
        int | None, typer.Option(min=1, max=10**8, help="How long one replay may take.")
    ] = None,
    given: dict[str, Any],
) -> None:
    """Name the policy, and the smallest budget, that suit a log of work.

    It replays the log, and counts how often the needed note is shown. Study files, results/ and
    figures/ are written in the current folder.
    """
    from overwinter.advice.advise import Request
    from overwinter.advice.advise import advise as advice_for
    from overwinter.advice.choice import setup_for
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
        request = Request(target, policy or [], budget or [], run, say)
        advice = advice_for(setup_for(log, given, namespace), request)
    if as_json:
        print(advice.as_json())


@with_log_flags
def explain(
    source: Annotated[
        str, typer.Argument(metavar="STUDY|LOG", help="A study file, a log or a repository.")
    ],
    *,
    policy: PolicyOption = None,
    budget: BudgetOption = None,
    at: AtOption = None,
    seed: Annotated[
        int | None, typer.Option(min=0, help="By default a study's first, and 1000 for a log.")
    ] = None,
    family: Annotated[
        list[str] | None, typer.Option(help="Show only these families or answers. Repeatable.")
    ] = None,
    namespace: Namespace = None,
    given: dict[str, Any],
) -> None:
    """Replay one cell, and show what memory lost. On real text, it quotes tasks that were missed.

    The options from --text-column on are for a log. A study has its own settings.
    """
    from overwinter.advice import explain as explanation
    from overwinter.advice.choice import setup_for
    from overwinter.study.study import load_study

    path = Path(source)
    if path.suffix.lower() in (".yaml", ".yml") or not (path.suffix or path.exists()):
        for name in given:
            raise OverwinterError(f"--{name.replace('_', '-')} is for a log. Set it in the study.")
        chosen = coordinates(policy, budget, at)
        subject = explanation.cell_of_study(load_study(study_path(source)), chosen, seed)
    elif policy is None or budget is None or at:
        raise OverwinterError("a log needs --policy and --budget, and takes no --at.")
    else:
        subject = explanation.cell_of_log(setup_for(source, given, namespace), policy, budget, seed)
    print(explanation.explain(subject, family or []))


@partial(with_log_flags, only=["encoding"])
def validate_stream(file: Trace, *, given: dict[str, Any]) -> None:
    """Check an agent's trace, and name the line and field of each fault."""
    from overwinter.logs import traces

    validation = traces.validate_stream(file, **given)
    if not validation.ok:
        raise OverwinterError(str(validation))
    print(validation)


@partial(with_log_flags, only=OF_TEXTS)
def regimes(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", help="A trace of events, a log with text, or a file or folder of runs."
        ),
    ],
    *,
    plot: Annotated[
        Path | None,
        typer.Option(help="By default, figures/_traces/ and the file's name, as a PNG."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the segments as JSON.")] = False,
    hazard: Annotated[float, typer.Option(help="The prior chance of a change per event.")] = 0.002,
    covariance: Annotated[
        Literal["independent", "full"], typer.Option(help="'full' also sees correlations change.")
    ] = "independent",
    min_events: Annotated[int, typer.Option(help="The fewest events in a segment.")] = 10,
    given: dict[str, Any],
) -> None:
    """Split an agent's trace into regimes, and say which segments are returns.

    The options from --text-column on are for a log or for runs, whose text is embedded.
    """
    from overwinter.advice.regimes.figure import plot_regimes
    from overwinter.advice.regimes.finding import find_regimes

    found = find_regimes(file, hazard=hazard, covariance=covariance, min_events=min_events, **given)
    for note in found.notes:
        typer.echo(f"Note: {note}", err=True)
    segments = found.segments
    if as_json:
        print(json.dumps([segment._asdict() for segment in segments], indent=2))
    else:
        print(f"{'first step':>12} {'last step':>12} {'events':>10} {'regime':>7}")
        for s in segments:
            visit = "return" if s.is_return else "first visit"
            print(f"{s.first_step:>12} {s.last_step:>12} {s.events:>10} {s.regime:>7}  {visit}")
    plot = plot or Path("figures", "_traces", f"{file.absolute().stem}.png")
    plot_regimes(found, plot, f"Regimes of {file.absolute().name}")
    typer.echo(f"Wrote {plot}.", err=True)
