from typing import Annotated

import typer

from overwinter.cli.arguments import CoresOption, StudyArgument, study_path
from overwinter.errors import OverwinterError


def power(
    study: StudyArgument,
    pilot_seeds: Annotated[int, typer.Option(min=3, max=1000, help="Counted from 1000.")] = 12,
    power: Annotated[
        float, typer.Option(min=0.5, max=0.999, help="The chance of passing to aim for.")
    ] = 0.8,
    cores: CoresOption = "all",
) -> None:
    """Estimate how many seeds each gate needs, from a pilot run on tuning seeds."""
    import pandas as pd

    from overwinter.analysis.power import seeds_needed
    from overwinter.layout import Layout
    from overwinter.pipeline.launch import run_workflow
    from overwinter.study.schema import ENOUGH_SEEDS
    from overwinter.study.study import load_study

    loaded = load_study(study_path(study))
    if not loaded.file.gates:
        raise OverwinterError(f"{loaded.path} has no gates.")
    pilot = ["--config", "quick=true", f"quick_seeds={pilot_seeds}"]
    run_workflow([loaded.path], ["--cores", cores, "--until", "judge_study", *pilot])
    tests = pd.read_parquet(Layout().quick().of(loaded.name).tests)
    family = max(int((tests["test"] != "threshold").sum()), 1)

    print(f"Seeds for a gate to pass with a chance of {power:.0%}.")
    print(f"The study has {len(loaded.seeds)}.")
    fewest = 0 if loaded.samples else ENOUGH_SEEDS  # real logs cannot be drawn at will
    if fewest:
        print(f"None gets fewer than {fewest}, since a pilot cannot show a rare failure.")
    width = max(map(len, loaded.file.gates))
    for name, gate in loaded.file.gates.items():
        need = seeds_needed(gate, tests[tests["gate"] == name], loaded.file.alpha / family, power)
        answer = need.reason
        if need.seeds:
            seeds = max(need.seeds, fewest)
            answer = f"{seeds} (more than it has)" if seeds > len(loaded.seeds) else str(seeds)
        print(f"  {name:{width}}  {answer}")
    print(
        f"This takes the effects on {pilot_seeds} tuning seeds as true, and tests each comparison "
        f"at alpha / {family}, which is Holm's strictest step. A small pilot is a rough guide."
    )
