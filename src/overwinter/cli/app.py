"""The `overwinter` command, with all its subcommands."""

import os
import sys
from io import TextIOWrapper
from typing import Annotated

import typer

from overwinter.cli.authoring import check, init, list_, schema
from overwinter.cli.logs import advise, explain, regimes, validate_stream
from overwinter.cli.memory import mcp, memory
from overwinter.cli.running import prune, replay, run, serve, status, tune
from overwinter.cli.verdicts import power, register, verdict, verify
from overwinter.errors import require_unix
from overwinter.pipeline.faults import exit_on_fault

app = typer.Typer(
    help="Which memory policy keeps the skills that an agent needs again after a long silence?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command(context_settings={"ignore_unknown_options": True})(run)
app.command()(init)
app.command("list")(list_)
app.command()(check)
app.command(context_settings={"ignore_unknown_options": True})(tune)
app.command()(power)
app.command()(advise)
app.command()(explain)
app.command()(memory)
app.command()(mcp)
app.command()(register)
app.command()(verdict)
app.command()(verify)
app.command()(status)
app.command()(replay)
app.command()(prune)
app.command()(serve)
app.command()(schema)
app.command()(validate_stream)
app.command()(regimes)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"overwinter {version('overwinter')}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    require_unix()


def _fix_hash_seed() -> None:
    """Restart with the jobs' hash seed if this process will simulate, so that sets order alike."""
    arguments = sys.argv[1:]
    is_command_line = sys.orig_argv[-len(arguments) :] == arguments  # and no call from a program
    is_due = arguments[:1] in (["explain"], ["replay"], ["verify"])
    if is_due and is_command_line and os.getenv("PYTHONHASHSEED") != "0":
        os.execve(sys.executable, sys.orig_argv, os.environ | {"PYTHONHASHSEED": "0"})


def main() -> None:
    _fix_hash_seed()
    if isinstance(sys.stdout, TextIOWrapper):  # a user's text may not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    with exit_on_fault():
        app(prog_name="overwinter")
