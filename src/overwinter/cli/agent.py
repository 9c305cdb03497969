"""The `overwinter` command of the small install, which has no workflow."""

import sys
from io import TextIOWrapper

from overwinter.pipeline.faults import exit_on_fault


def main() -> None:
    try:
        import typer
    except ImportError:
        sys.exit('Error: the command needs an extra: pip install "./envs/agent[mcp]".')
    from overwinter.cli.memory import mcp, memory

    app = typer.Typer(
        help="An agent's memory. The other commands need the full install.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.command()(memory)
    app.command()(mcp)
    if isinstance(sys.stdout, TextIOWrapper):  # a user's text may not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    with exit_on_fault():
        app(prog_name="overwinter")
