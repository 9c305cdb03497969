"""Run one step, in a process that does nothing else."""

from importlib import import_module
from pathlib import Path
from types import ModuleType

from overwinter.layout import Layout
from overwinter.pipeline import job_environment
from overwinter.pipeline.faults import exit_on_fault, stop_with_owner


def run_step(step: str, results: str, figures: str, name: str) -> None:
    stop_with_owner()
    with exit_on_fault():
        job_environment.adopt()  # before the imports, since some libraries read variables only then
        import_step(step).run(Layout(Path(results), Path(figures)), name)


def import_step(step: str) -> ModuleType:
    return import_module(f"overwinter.pipeline.steps.{step}")
