"""Write study files for a log, and run them through the workflow."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from overwinter.advice.candidates import Candidates
from overwinter.advice.setup import Setup
from overwinter.errors import OverwinterError
from overwinter.files import digest, write_if_changed
from overwinter.layout import Layout
from overwinter.worlds.embedders import EMBEDDERS

_HEADING = "# Written by `overwinter advise`. To change it, make a copy. ({})\n"

# Runs study files. With True, it stops at their tables of runs and curves.
Run = Callable[[Sequence[Path], bool], None]


class Tables(NamedTuple):
    runs: pd.DataFrame
    curves: pd.DataFrame


@dataclass(frozen=True)
class Grid:
    setup: Setup
    policies: Sequence[str]
    budgets: Sequence[int]
    seeds: Sequence[int]
    figures: Mapping[str, Any] = field(default_factory=dict)
    parameters: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # more, by policy


@dataclass(frozen=True)
class Studies:
    candidates: Candidates
    run: Run

    def in_full(self, path: Path, question: str, grid: Grid) -> Tables:
        """A study for the user to keep, in the working folder."""
        self._write(path, question, grid)
        for earlier in Layout().of(path.stem).advice:
            earlier.unlink(missing_ok=True)
        self.run([path], False)
        return _tables(path)

    def aside(self, grids: Mapping[str, Grid]) -> dict[str, Tables]:
        """Studies of which only the tables are wanted, by what each tries."""
        paths = {}
        for what, grid in grids.items():
            name = f"{grid.setup.name}-check-{what}"
            paths[what] = Layout().results / "_advice" / f"{name}.yaml"
            self._write(paths[what], f"For advice: {what}", grid)
        if paths:
            self.run(list(paths.values()), True)
        return {what: _tables(path) for what, path in paths.items()}

    def _write(self, path: Path, question: str, grid: Grid) -> None:
        # A user's text goes in as JSON, which YAML reads back unchanged.
        def flow(value: object) -> str:
            return json.dumps(value, ensure_ascii=False)

        setup, known, anywhere = grid.setup, self.candidates.by_name, path.parent != Path()
        policies = [
            known[name].item(grid.parameters.get(name), anywhere=anywhere)
            if name in known
            else name
            for name in grid.policies
        ]
        log, world = setup.path.absolute() if anywhere else setup.path, setup.world_parameters
        if anywhere and "embedder" in world:
            world = world | {"embedder": EMBEDDERS.resolved(world["embedder"], Path())}
        schedule = {"type": "log", "name": setup.name, "path": str(log), **setup.log_options}
        lines = [
            f"question: {flow(question)}",
            "world:",
            f"  type: {setup.world_name}",
            *(f"  {name}: {flow(value)}" for name, value in world.items()),
            "grid:",
            "  policy:",
            *(f"    - {flow(policy)}" for policy in policies),
            "  schedule:",
            *(f"    {name}: {flow(value)}" for name, value in schedule.items()),
            f"  budget: {list(grid.budgets)}",
            f"  seed: {list(grid.seeds)}",
            f"figures: {flow(grid.figures)}",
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


def _tables(path: Path) -> Tables:
    files = Layout().of(path.stem)
    return Tables(pd.read_parquet(files.runs), pd.read_parquet(files.curves))


@dataclass(frozen=True)
class AdviceRequest:
    """What the user asks of `advise`, beside the log."""

    target: float
    candidates: Candidates
    budgets: Sequence[int]  # empty if they are to follow from the log
    run: Run
    say: Callable[[str], None]  # is given the report a part at a time, as each is known

    @property
    def studies(self) -> Studies:
        return Studies(self.candidates, self.run)

    @property
    def goal(self) -> str:
        return f"{100 * self.target:g}%"
