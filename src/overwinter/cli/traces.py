import json
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from overwinter.cli.log_flags import with_log_flags
from overwinter.errors import OverwinterError
from overwinter.logs.options import OF_TEXTS

Trace = Annotated[Path, typer.Argument(metavar="FILE", help="JSON Lines, an event a line.")]


@partial(with_log_flags, only=["encoding"])
def validate_stream(file: Trace, *, given: dict[str, Any]) -> None:
    """Check an agent's trace, and name the line and field of each fault."""
    from overwinter.logs.traces import reading

    validation = reading.validate_stream(file, **given)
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
