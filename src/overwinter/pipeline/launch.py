"""The commands that start the workflow from any folder, and that its rules call."""

import json
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from overwinter.errors import OverwinterError, require_unix
from overwinter.layout import Layout
from overwinter.pipeline.progress_line import RELAY, RELAY_PREFIX, ProgressLine
from overwinter.sweep.failures import LIMIT_OPTION

_PACKAGE = Path(__file__).resolve().parents[1]
_PYTHON = [sys.executable, "-P", "-m"]  # -P: a file in the user's folder must not hide a module
_NOTES = ("Note: ", "Warning: ", "In all: ", "To download ")
_OWN_ERROR = re.compile(r"^Error: (.*?)(?:\n\n|\Z)", re.MULTILINE | re.DOTALL)


def step_command(step: str, layout: Layout, with_conda: bool) -> list[str]:
    """The hash seed is fixed, so that a set of strings has the same order in every job."""
    python = [f"PYTHONPATH={Layout().package}", "python", *_PYTHON[1:]] if with_conda else _PYTHON
    folders = [str(layout.results), str(layout.figures)]
    return ["env", "PYTHONHASHSEED=0", *python, "overwinter.pipeline.steps", step, *folders]


def snakemake_command(studies: Sequence[Path], options: Sequence[str]) -> list[str]:
    files = f"study_files={json.dumps([str(path) for path in studies], ensure_ascii=False)}"
    snakemake = [*_PYTHON, "snakemake", "--snakefile", str(shipped("workflow") / "Snakefile")]
    # Otherwise Snakemake would take a user's `default` or `profiles/default` as the profile.
    snakemake += ["--workflow-profile", str(default_profile())]
    return [*snakemake, *_with_config(options, files)]


def default_profile() -> Path:
    return shipped("workflow") / "profiles" / "default" / "config.yaml"


def run_workflow(
    studies: Sequence[Path], options: Sequence[str], *, takes_config: bool = False
) -> None:
    """For a caller that goes on afterwards. It shows notes and progress, and raises on a failure.

    `takes_config` says whether the user's command hands `--config` on to Snakemake.
    """
    longer = _with_config(options, LIMIT_OPTION.split()[1])
    by_hand = shlex.join(["overwinter", "run", *map(str, studies), *longer])
    _run(studies, options, _NOTES, "", LIMIT_OPTION if takes_config else by_hand)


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
    options = ["--cores", cores, *["--until", "gather_tables"] * tables_only]
    if cell_seconds is not None:
        options += ["--config", f"cell_seconds={cell_seconds}"]
    _run(studies, options, (), f"{studies[0].name}: ", "--cell-seconds N")


def _run(
    studies: Sequence[Path],
    options: Sequence[str],
    shown: tuple[str, ...],
    label: str,
    limit_option: str,
) -> None:
    """`shown` holds the first words of the lines to pass on. `label` starts the progress line."""
    require_unix()
    printed, progress = [], ProgressLine()
    with subprocess.Popen(
        snakemake_command(studies, options),
        env=os.environ | {RELAY: "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    ) as process:
        try:
            for line in process.stdout or ():
                if line.startswith(RELAY_PREFIX):
                    progress.show(label + line.removeprefix(RELAY_PREFIX).strip())
                    continue
                printed.append(line)
                if line.startswith(shown):
                    progress.erase()
                    print(line, end="", file=sys.stderr)
        finally:
            progress.erase()
    if process.returncode:
        output = "".join(printed).replace(LIMIT_OPTION, limit_option)
        own_message = _OWN_ERROR.search(output)
        raise OverwinterError(own_message[1].strip() if own_message else output)


def shipped(name: str) -> Path:
    """A file from the top of the project. A wheel carries copies of those that it needs."""
    packaged = _PACKAGE / "_workflow"
    return (packaged if packaged.exists() else _PACKAGE.parents[1]) / name


def split_option(options: Sequence[str], flag: str) -> list[str]:
    """`--flag=value` becomes two words."""
    return [
        word
        for option in options
        for word in (option.split("=", 1) if option.startswith(f"{flag}=") else [option])
    ]


def _with_config(options: Sequence[str], setting: str) -> list[str]:
    """Snakemake keeps only the last `--config`, so the setting joins the user's if there is one."""
    words = split_option(options, "--config")
    places = [place for place, word in enumerate(words) if word in ("--config", "-C")]
    if not places:
        return [*words, "--config", setting]
    return [*words[: places[-1] + 1], setting, *words[places[-1] + 1 :]]
