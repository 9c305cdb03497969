"""Write a study file for a log, and run it through the workflow."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from overwinter.advice.setup import WORLD, Setup
from overwinter.errors import OverwinterError
from overwinter.files import digest, write_if_changed
from overwinter.pipeline.launch import run_workflow
from overwinter.pipeline.layout import Layout

_HEADING = "# Written by `overwinter advise`. To change it, make a copy. ({})\n"
_STEPS = re.compile(r"(\d+) of (\d+) steps")


def write_study(
    path: Path,
    question: str,
    setup: Setup,
    policies: Sequence[str],
    budgets: Sequence[int],
    seeds: Sequence[int],
    figures: Mapping[str, Any],
) -> None:
    # A user's text goes in as JSON, which YAML reads back unchanged.
    def flow(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    schedule = {"type": "log", "name": setup.name, "path": str(setup.path), **setup.log_options}
    lines = [
        f"question: {flow(question)}",
        "world:",
        f"  type: {WORLD}",
        *(f"  {name}: {value}" for name, value in setup.world_parameters.items()),
        "grid:",
        "  policy:",
        *(f"    - {flow(policy)}" for policy in policies),
        "  schedule:",
        *(f"    {name}: {flow(value)}" for name, value in schedule.items()),
        f"  budget: {list(budgets)}",
        f"  seed: {list(seeds)}",
        f"figures: {flow(figures)}",
    ]
    body = "\n".join(lines) + "\n"
    check_replaceable(path)
    try:
        write_if_changed(path, _HEADING.format(digest(body)[:8]) + body)
    except OSError as error:
        raise OverwinterError(f"cannot write {path.resolve()}: {error.strerror}.") from None


def check_replaceable(path: Path) -> None:
    if path.is_file():
        heading, newline, body = path.read_text("utf-8", "replace").partition("\n")
        if heading + newline != _HEADING.format(digest(body)[:8]):
            raise OverwinterError(
                f"{path} has changes of your own, and `advise` would replace it. Rename it first."
            )


def run_study(path: Path, cores: str) -> pd.DataFrame:
    """Its runs table. The workflow's own output is shown only if it fails."""
    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(path.name, total=None)

        def advance(line: str) -> None:
            if steps := _STEPS.match(line):
                bar.update(task, completed=int(steps[1]), total=int(steps[2]))

        run_workflow([path], ["--cores", cores], advance)
    return pd.read_parquet(Layout().of(path.stem).runs)
