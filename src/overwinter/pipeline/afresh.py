"""Simulate cells again exactly as a run would, without touching the store."""

import math
import subprocess
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from overwinter.cache.log_tables import write_tables_of
from overwinter.cache.shards import read_results
from overwinter.errors import OverwinterError
from overwinter.files import write_atomically
from overwinter.layout import Layout
from overwinter.measures import Result
from overwinter.models import allowance
from overwinter.pipeline.faults import error_file
from overwinter.pipeline.launch import step_command
from overwinter.sweep.cell import Cell, final_key, name_in_run
from overwinter.sweep.failures import EDITED, Failures
from overwinter.sweep.jobs import Job, Order, pack
from overwinter.sweep.study_cells import read_store


def simulate_afresh(
    cells: Sequence[Cell], *, cell_seconds: float, cores: int = 1
) -> list[Result | str]:
    """Each cell's result as the store would hold it, or the reason why it failed.

    It runs real jobs, one for each core. A model's cached replies are used, and none is added.
    """
    names = [name_in_run(cell.key, cell.folders) for cell in cells]
    orders = {n: Order(cell, 0, cell_seconds, ()) for n, cell in zip(names, cells, strict=True)}
    with tempfile.TemporaryDirectory(prefix="overwinter-") as folder:
        layout = Layout(Path(folder), Path(folder))
        allowance.grant(layout.allowance, 0)
        for component in {part for cell in cells for part in cell.parts}:
            write_tables_of(component, layout.tables)
        jobs = pack(orders, job_seconds=1, job_size=math.ceil(len(orders) / cores))
        with ThreadPoolExecutor(cores) as pool:
            list(pool.map(partial(_run, layout), jobs))
        store, failures = read_store(layout.store), Failures(layout.failures)
        results = read_results(layout.store, store.stored)
        keys = (store.find(final_key(cell.key), cell.folders) for cell in cells)
        return [
            results[key] if key else failures.reason(name) or EDITED
            for key, name in zip(keys, names, strict=True)
        ]


def _run(layout: Layout, job: Job) -> None:
    write_atomically(layout.job(job.name), job.text)
    command = [*step_command("simulate", layout, with_conda=False), job.name]
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    if done.returncode:
        reason = error_file(layout, "simulate", job.name)
        why = reason.read_text() if reason.exists() else f"its exit code was {done.returncode}."
        raise OverwinterError(f"the job failed: {why}")
