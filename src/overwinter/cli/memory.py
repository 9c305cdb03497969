from pathlib import Path
from typing import Annotated

import typer


def memory(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="An AgentMemory's file, or postgresql:// address.")
    ],
    key: Annotated[str | None, typer.Argument(help="Tell of this one note in full.")] = None,
    *,
    namespace: Annotated[str | None, typer.Option(help="Which, if it has several.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="List every note.")] = False,
    export: Annotated[
        Path | None, typer.Option(help="Write all notes, archived ones too, as JSON Lines.")
    ] = None,
    journal: Annotated[
        Path | None, typer.Option(help="Write the journal as a question log, in JSON Lines.")
    ] = None,
) -> None:
    """Show an agent's notes: when each last helped, and why it was kept or evicted.

    It changes nothing, and the agent may be running.
    """
    from overwinter.live.listing import show

    show(file, key, namespace, everything, export, journal)
