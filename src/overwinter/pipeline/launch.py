"""The commands that start the workflow from any folder, and that its rules call."""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from overwinter.errors import OverwinterError, require_unix
from overwinter.layout import Layout
from overwinter.pipeline.progress_line import RELAY, Terminal
from overwinter.sweep.failures import LIMIT_OPTION

_PACKAGE = Path(__file__).resolve().parents[1]
_PYTHON = [sys.executable, "-P", "-m"]  # -P: a file in the user's folder must not hide a module
_PLUGINS = {"slurm": "slurm", "generic": "cluster-generic"}  # by the profile that needs each


def step_command(step: str, layout: Layout, with_conda: bool) -> list[str]:
    """The hash seed is fixed, so that a set of strings has the same order in every job."""
    python = [f"PYTHONPATH={Layout().package}", "python", *_PYTHON[1:]] if with_conda else _PYTHON
    folders = [str(layout.results), str(layout.figures)]
    return ["env", "PYTHONHASHSEED=0", *python, "overwinter.pipeline.steps", step, *folders]


def snakemake_command(studies: Sequence[Path], options: Sequence[str]) -> list[str]:
    files = f"study_files={json.dumps([str(path) for path in studies], ensure_ascii=False)}"
    snakemake = [*_PYTHON, "snakemake", "--snakefile", str(shipped("workflow") / "Snakefile")]
    # Otherwise Snakemake would take a user's `default` or `profiles/default` as the profile.
    snakemake += ["--workflow-profile", str(_profiles() / "default" / "config.yaml")]
    return [*snakemake, *_with_config(options, files)]


def with_profiles(options: Sequence[str]) -> list[str]:
    """Lets `--profile NAME` find the cluster profiles that come with the package."""
    words = _split_option(options, "--profile")
    return [
        _profile(word) if before == "--profile" and word in _PLUGINS else word
        for before, word in zip(["", *words], words, strict=False)
    ]


def run_workflow(
    studies: Sequence[Path], options: Sequence[str], *, takes_config: bool = False
) -> None:
    """For a caller that goes on afterwards. It shows notes and progress, and raises on a failure.

    `takes_config` says whether the user's command hands `--config` on to Snakemake.
    """
    longer = _with_config(options, LIMIT_OPTION.split()[1])
    by_hand = shlex.join(["overwinter", "run", *map(str, studies), *longer])
    _run(studies, options, LIMIT_OPTION if takes_config else by_hand, is_quiet=False)


def run_quietly(
    studies: Sequence[Path],
    *,
    cores: str,
    cell_seconds: float | None = None,
    tables_only: bool = False,
) -> None:
    """For a command with a `--cell-seconds` flag. It shows progress alone, and raises on a failure.

    With `tables_only`, it stops at the runs and curves tables.
    """
    options = ["--cores", cores]
    if tables_only:
        options += ["--until", "gather_tables"]
    if cell_seconds is not None:
        options += ["--config", f"cell_seconds={cell_seconds}"]
    _run(studies, options, "--cell-seconds N", is_quiet=True)


def _run(
    studies: Sequence[Path], options: Sequence[str], limit_option: str, *, is_quiet: bool
) -> None:
    """`limit_option` is how the user's command allows a cell more time."""
    require_unix()
    label = f"{studies[0].name}: " if is_quiet else ""
    errors, terminal = [], Terminal()
    reader, writer = os.pipe()
    with tempfile.TemporaryFile("w+", errors="replace") as output, os.fdopen(reader) as messages:
        process = subprocess.Popen(
            snakemake_command(studies, options),
            env=os.environ | {RELAY: str(writer)},
            pass_fds=[writer],
            stdout=output,
            stderr=output,
        )
        os.close(writer)
        try:
            for kind, text in map(json.loads, messages):
                if kind == "progress":
                    terminal.say(kind, label + text)
                elif kind == "error":
                    errors.append(text)
                elif kind == "note" and not is_quiet:
                    terminal.say(kind, text)
        finally:
            terminal.stop_progress()
        if process.wait():
            output.seek(0)
            message = "\n".join(errors) or output.read()
            raise OverwinterError(message.replace(LIMIT_OPTION, limit_option))


def shipped(name: str) -> Path:
    """A file from the top of the project. A wheel carries copies of those that it needs."""
    packaged = _PACKAGE / "_workflow"
    return (packaged if packaged.exists() else _PACKAGE.parents[1]) / name


def _profiles() -> Path:
    return shipped("workflow") / "profiles"


def _profile(name: str) -> str:
    from snakemake.cli import get_profile_dir

    if get_profile_dir(name):
        return name  # the user's own, or their site's
    plugin = f"snakemake-executor-plugin-{_PLUGINS[name]}"
    if not find_spec(plugin.replace("-", "_")):
        raise OverwinterError(
            f"--profile {name} needs Overwinter's `{name}` extra: pip install {plugin}"
        )
    return str(_profiles() / name)


def _split_option(options: Sequence[str], flag: str) -> list[str]:
    """`--flag=value` becomes two words."""
    return [
        word
        for option in options
        for word in (option.split("=", 1) if option.startswith(f"{flag}=") else [option])
    ]


def _with_config(options: Sequence[str], setting: str) -> list[str]:
    """Snakemake keeps only the last `--config`, so the setting joins the user's if there is one."""
    words = _split_option(options, "--config")
    places = [place for place, word in enumerate(words) if word in ("--config", "-C")]
    if not places:
        return [*words, "--config", setting]
    return [*words[: places[-1] + 1], setting, *words[places[-1] + 1 :]]
