"""Write study files for a log, run them through the workflow, and read their tables."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from overwinter.advice.candidates import Candidate, absolute
from overwinter.advice.setup import Setup
from overwinter.errors import OverwinterError
from overwinter.files import digest, write_if_changed
from overwinter.layout import Layout

_HEADING = "# Written by `overwinter advise`. To change it, make a copy. ({})\n"
_KEPT = ("survey", "advice")  # in the working folder, for the user

# Runs study files. With True, it stops at their tables of runs and curves.
Run = Callable[[Sequence[Path], bool], None]


class Tables(NamedTuple):
    runs: pd.DataFrame
    curves: pd.DataFrame


@dataclass(frozen=True)
class Grid:
    setup: Setup
    purpose: str
    policies: Sequence[Candidate]
    budgets: Sequence[int]
    world: Mapping[str, Any] = field(default_factory=dict)  # where it differs from the setup's

    @property
    def path(self) -> Path:
        folder = Path() if self.purpose in _KEPT else Layout().results / "_advice"
        return folder / f"{self.setup.name}-{self.purpose}.yaml"

    def write(self) -> Path:
        self.check_replaceable()
        body = "\n".join(self._lines()) + "\n"
        try:
            write_if_changed(self.path, _HEADING.format(digest(body)[:8]) + body)
        except OSError as error:
            raise OverwinterError(
                f"cannot write {self.path.resolve()}: {error.strerror}."
            ) from None
        for earlier in Layout().of(self.path.stem).advice:
            earlier.unlink(missing_ok=True)
        return self.path

    def check_replaceable(self) -> None:
        if self.path.is_file():
            heading, newline, body = self.path.read_text("utf-8", "replace").partition("\n")
            if heading + newline != _HEADING.format(digest(body)[:8]):
                raise OverwinterError(
                    f"{self.path} has changes of your own, and `advise` would replace it. "
                    "Rename it first."
                )

    def _lines(self) -> list[str]:
        setup, anywhere = self.setup, self.purpose not in _KEPT
        world = {"type": setup.replay.world, **setup.world, **self.world}
        if anywhere:
            world |= {name: absolute(v) for name, v in world.items() if isinstance(v, str)}
        log = str(setup.path.absolute() if anywhere else setup.path)
        schedule = {"type": setup.replay.schedule, "name": setup.name, "path": log}
        return [
            f"question: {_flow(f'Which policy and budget suit {setup.path.name}?')}",
            "world:",
            *(f"  {name}: {_flow(value)}" for name, value in world.items()),
            "grid:",
            "  policy:",
            *(f"    - {_flow(policy.item(anywhere=anywhere))}" for policy in self.policies),
            "  schedule:",
            *(f"    {name}: {_flow(v)}" for name, v in (schedule | setup.log_options).items()),
            f"  budget: {list(self.budgets)}",
            f"  seed: [{setup.seed}]",
            "figures: {}",
        ]


def measure(run: Run, grids: Sequence[Grid]) -> dict[str, Tables]:
    """The tables of each, by its purpose."""
    run([grid.write() for grid in grids], True)
    found = {grid.purpose: Layout().of(grid.path.stem) for grid in grids}
    return {
        purpose: Tables(pd.read_parquet(files.runs), pd.read_parquet(files.curves))
        for purpose, files in found.items()
    }


def _flow(value: object) -> str:
    """A user's text goes in as JSON, which YAML reads back unchanged."""
    return json.dumps(value, ensure_ascii=False)
