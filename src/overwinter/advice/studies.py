"""Write a study file for a log, run it through the workflow, and add the advice's figure."""

import json
import shlex
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from overwinter.advice.decision import BASELINE, Option
from overwinter.advice.setup import Setup
from overwinter.advice.text.setup import TextSetup
from overwinter.errors import OverwinterError
from overwinter.files import digest, write_if_changed
from overwinter.layout import Layout
from overwinter.pipeline.launch import run_quietly
from overwinter.pipeline.steps import publish
from overwinter.report.data import StudyData
from overwinter.report.figures import save_figure
from overwinter.study.study import Study
from overwinter.systems.system import MemorySystem
from overwinter.worlds.finding import describe

_HEADING = "# Written by `overwinter advise`. To change it, make a copy. ({})\n"


def policies_to_try(given: Sequence[str]) -> dict[str, str]:
    """By name: those given and the baseline, or else all that a real agent could run."""
    catalog = describe(Setup.world_name).policies
    arms = describe(TextSetup.world_name).policies
    references: dict[str, str] = {}
    for reference in dict.fromkeys([*given, BASELINE]) if given else catalog.names():
        if issubclass(arms.find(reference, Path()).cls, MemorySystem):
            raise OverwinterError(
                f"{reference} is an outside memory system, and advice chooses among policies. "
                "To compare it with them, name it in a study of the `cases` world."
            )
        found = catalog.find(reference, Path())
        if privilege := getattr(found.cls, "privilege", None):
            if given:
                raise OverwinterError(
                    f"{reference} has a privilege that no real agent has ({privilege}), "
                    "so it cannot be advised."
                )
        elif references.setdefault(found.default_name, reference) != reference:
            raise OverwinterError(f"two policies are called {found.default_name}. Rename one.")
    return references


def write_study(
    path: Path,
    question: str,
    setup: Setup | TextSetup,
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
        f"  type: {setup.world_name}",
        *(f"  {name}: {flow(value)}" for name, value in setup.world_parameters.items()),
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


def run_with_progress(path: Path, cores: str) -> pd.DataFrame:
    """Its runs table. The workflow's own output is shown only if it fails."""
    for earlier in Layout().of(path.stem).advice:
        earlier.unlink(missing_ok=True)
    run_quietly(path, cores=cores)
    return pd.read_parquet(Layout().of(path.stem).runs)


def conclude(
    study: Study, runs: pd.DataFrame, option: Option, draw: Callable[[StudyData], Figure]
) -> str:
    """Draws the figure, puts it in the report, and says what to look at next."""
    layout, axes = Layout(), list(study.axes)
    files = layout.of(study.name)
    data = StudyData(
        study.description, study.evidence, axes, {}, runs, pd.DataFrame(), files.curves
    )
    figure = save_figure(lambda: draw(data), files.figures, files.advice[0].stem)
    if layout.report.exists():
        publish.run(layout, "")
    choice = ["--policy", option.policy, "--budget", str(option.budget)]
    command = shlex.join(["overwinter", "explain", str(study.path), *choice])
    return f"Figure: {figure}\nTo see what it loses, and when: {command}"
