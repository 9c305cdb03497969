"""The commands for an agent's memory. The small install has only these."""

from pathlib import Path
from typing import Annotated

import typer

from overwinter.errors import OverwinterError

File = Annotated[
    str, typer.Argument(metavar="FILE", help="An AgentMemory's file, or postgresql:// address.")
]
Budget = Annotated[
    int | None, typer.Option(help="Tokens to hold. By default the file's, or 4800 in a new one.")
]
Embedder = Annotated[str | None, typer.Option(help="By default the file's, or minilm.")]
Policy = Annotated[str | None, typer.Option(help="By default the file's, or evergreen.")]


def memory(
    file: File,
    key: Annotated[str | None, typer.Argument(help="Tell of this one note in full.")] = None,
    *,
    namespace: Annotated[str | None, typer.Option(help="Which, if it has several.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="List every note.")] = False,
    brief: Annotated[bool, typer.Option("--brief", help="Print the held notes as text.")] = False,
    export: Annotated[
        Path | None,
        typer.Option(help="Write all notes, archived ones too, as JSON Lines, or to a .md file."),
    ] = None,
    journal: Annotated[
        Path | None, typer.Option(help="Write the journal as a question log, in JSON Lines.")
    ] = None,
    source: Annotated[
        Path | None,
        typer.Option("--import", help="Add the notes of JSON Lines, or a Markdown file or folder."),
    ] = None,
    budget: Budget = None,
    embedder: Embedder = None,
    policy: Policy = None,
) -> None:
    """Show an agent's notes, with why each was kept or evicted. Export or import them.

    Only --import changes anything, and the agent may be running.
    """
    from overwinter.live.listing import show

    if source is None:
        if budget is not None or embedder or policy:
            raise OverwinterError("--budget, --embedder and --policy are for --import.")
        show(file, key, namespace, everything, brief, export, journal)
    elif key or everything or brief or export or journal:
        raise OverwinterError("give --import by itself, and then look at the notes.")
    else:
        from overwinter.live.importing import import_notes

        import_notes(file, source, namespace, budget=budget, embedder=embedder, policy=policy)


def mcp(
    file: File,
    namespace: Annotated[str, typer.Option(help="Whose notes to serve.")] = "default",
    budget: Budget = None,
    embedder: Embedder = None,
    policy: Policy = None,
) -> None:
    """Serve a memory to an MCP client, on standard input and output. It opens no port."""
    from overwinter.mcp_server import serve

    serve(file, namespace, budget=budget, embedder=embedder, policy=policy)
