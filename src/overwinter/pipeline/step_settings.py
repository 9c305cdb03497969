"""What each step after the simulation needs to know of a study, so that none rereads its file."""

from overwinter.pipeline import stamps
from overwinter.pipeline.layout import StudyFiles
from overwinter.study.study import Study
from overwinter.sweep.manifest import Manifest, hash_of_cells


def prepare_steps(
    study: Study, files: StudyFiles, keys: list[str], registration: dict[str, object]
) -> bool:
    """Returns whether all three steps are up to date."""
    world, axes = study.file.world.type, list(study.points[0].at)
    manifest = Manifest(
        study=study.name,
        world=world,
        points=[point.at for point in study.points],
        privileges=[point.privilege for point in study.points],
        seeds=study.seeds,
        keys=keys,
        metrics=list(study.metrics),
    )
    gates = {name: gate.model_dump(exclude_unset=True) for name, gate in study.file.gates.items()}
    about = {
        "study": study.name,
        "question": study.file.question,
        "world": world,
        "evidence": study.description.evidence,
        "alpha": study.file.alpha,
        "seeds": len(study.seeds),
        "cells": hash_of_cells(keys),
        **registration,
    }
    judge = {"axes": axes, "metrics": manifest.metrics, "gates": gates, "about": about}
    draw = {
        "world": world,
        "axes": axes,
        "gates": gates,
        "figures": {name: f.model_dump(exclude_unset=True) for name, f in study.figures.items()},
        "labels": repr([study.metrics, study.curves, study.description.colour_order]),
    }
    steps = {
        "gather": vars(manifest),
        "judge": judge | {"comparisons": study.comparisons},
        "draw": draw,
    }
    current = [
        stamps.prepare(files.step(name), f"overwinter.pipeline.steps.{name}", settings)
        for name, settings in steps.items()
    ]
    return all(current)
