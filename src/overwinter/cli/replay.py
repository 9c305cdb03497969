import faulthandler
import traceback
from pathlib import Path
from typing import Annotated

import typer

from overwinter.cli.arguments import (
    AtOption,
    BudgetOption,
    PolicyOption,
    StudyArgument,
    coordinates,
    study_path,
)


def replay(
    study: StudyArgument,
    policy: PolicyOption = None,
    budget: BudgetOption = None,
    at: AtOption = None,
    seed: Annotated[int | None, typer.Option(min=0, help="By default the study's first.")] = None,
    record: Annotated[
        Path | None,
        typer.Option(metavar="FILE.parquet", help="Write a row for each task (cycle and cases)."),
    ] = None,
) -> None:
    """Simulate one cell in the foreground, and print its metrics or a full traceback.

    It has no time limit, and adds nothing to the store. Ctrl-C shows where a policy hangs.
    """
    from overwinter.study.looks import keep_look, look_at_cell
    from overwinter.study.selection import select_point
    from overwinter.study.study import load_study
    from overwinter.sweep.record_file import RecordKeeper
    from overwinter.sweep.simulator import Simulator
    from overwinter.sweep.study_cells import cell_at

    loaded = load_study(study_path(study))
    point = select_point(loaded, coordinates(policy, budget, at))
    cell = cell_at(point, loaded.seeds[0] if seed is None else seed)
    simulator = RecordKeeper(loaded, point, record) if record else Simulator()
    faulthandler.enable()
    try:
        result = simulator(cell)
    except BaseException:
        traceback.print_exc()
        raise typer.Exit(1) from None
    if isinstance(simulator, RecordKeeper):
        simulator.write(cell.seed)
    keep_look(look_at_cell(loaded, point, cell.seed))
    for name, value in result.metrics.items():
        print(f"{name}: {'null' if value is None else value}")
