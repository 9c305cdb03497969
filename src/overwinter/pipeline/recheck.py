"""Before cells are reused, see that a user's code and a server's model still behave as they did.

No record can hold all that code may read, through C, a subprocess or the network. So one stored
cell of each is simulated again, and some cached texts are embedded again.
"""

import json
import math
import subprocess
import sys
import tempfile
import uuid
from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

import numpy as np

from overwinter.arrays import Floats
from overwinter.cache.log_tables import write_tables_of
from overwinter.cache.outside import mark_changed
from overwinter.cache.shards import read_results
from overwinter.datasets.fetching import fetch
from overwinter.errors import OverwinterError
from overwinter.files import canonical, write_atomically, write_if_changed
from overwinter.layout import Layout
from overwinter.measures import Result, is_measured_time
from overwinter.models import allowance
from overwinter.models.vectors import SAMPLE
from overwinter.pipeline.config import Config
from overwinter.pipeline.faults import error_file
from overwinter.pipeline.launch import step_command
from overwinter.pipeline.resources import cell_limit
from overwinter.study.grid import Point
from overwinter.study.study import Study
from overwinter.sweep.cell import Cell, final_key, name_in_run
from overwinter.sweep.failures import EDITED, Failures
from overwinter.sweep.jobs import Job, Order, pack
from overwinter.sweep.study_cells import cell_at, read_store

EMBEDDING_SECONDS = 3600  # a cell may first have to embed its texts
_NOTE = (
    "Note: your code or embedder now gives other numbers, so its stored cells are not reused. "
    "If that recurs, look for unseeded random numbers with `overwinter check`."
)


class _Stored(NamedTuple):
    point: Point
    seed: int
    key: str


def found_changes(studies: list[Study], config: Config, cores: int = 1) -> bool:
    """Whether a part behaves otherwise. Its cells then have new keys, so load the studies again."""
    try:
        changed = _embedders_changed(studies) or _cells_changed(studies, config, cores)
    except OverwinterError as error:
        raise OverwinterError(f"cannot check that the stored cells still hold: {error}") from None
    if changed:
        print(_NOTE, file=sys.stderr)
    return changed


def _embedders_changed(studies: list[Study]) -> bool:
    return any(
        vectors_changed(study, [p for p in study.points if p.world.component.unpinned])
        for study in studies
    )


def vectors_changed(study: Study, points: Iterable[Point], most: int | None = SAMPLE) -> bool:
    """Embed again up to `most` cached texts of each log. Drop an embedder's, if any differs."""
    sources = {}
    for world, schedule in dict.fromkeys((p.world, p.schedule) for p in points):
        texts = study.description.texts(world.instance, schedule.instance)
        if texts and all(data.is_present() for data in world.absent_data + schedule.absent_data):
            sources[texts.embedder, texts.source] = texts, world.component
    changed = [world for texts, world in sources.values() if texts.drop_if_changed(most)]
    mark_changed({name for world in changed for name in world.unpinned})
    return bool(changed)


def _cells_changed(studies: list[Study], config: Config, cores: int) -> bool:
    cells = [(p, seed) for s in studies for p in s.points if _unpinned(p) for seed in s.seeds]
    if not cells:
        return False
    lookup, file = read_store(config.layout.store), config.layout.store / "runs.json"
    # The run that made or last checked each cell. A cell speaks only for those of its own run.
    runs: dict[str, str] = {}
    with suppress(OSError, ValueError, TypeError):
        runs = dict(json.loads(file.read_bytes()))
    groups: dict[object, list[_Stored]] = defaultdict(list)
    keys = []
    for point, seed in cells:
        cell = cell_at(point, seed)
        keys.append(key := cell.key)
        if stored := lookup.find(key, cell.folders):
            # By policy too, since one that keeps nothing would hide a change in its world.
            parts = tuple(part.identity for part in cell.parts if part.unpinned)
            group = parts, cell.policy.source, cell.folders, runs.get(key)
            groups[group].append(_Stored(point, seed, stored))
    chosen = list(map(_most_telling, groups.values()))
    changed = _differing(chosen, config, cores) if chosen else []
    mark_changed({name for point in changed for name in _unpinned(point)})
    if not changed:
        write_if_changed(file, canonical(runs | dict.fromkeys(keys, uuid.uuid4().hex[:8])))
    return bool(changed)


def _most_telling(cells: list[_Stored]) -> _Stored:
    """One at the middle budget: the least may hold nothing, and the most everything."""
    budget = median_low({cell.point.budget for cell in cells})
    at_budget = (cell for cell in cells if cell.point.budget == budget)
    return min(at_budget, key=lambda cell: bool(cell.point.absent_data))


def _differing(cells: list[_Stored], config: Config, cores: int) -> list[Point]:
    points, seeds, keys = zip(*cells, strict=True)
    for data in {data for point in points for data in point.absent_data}:
        fetch(data)
    limit = cell_limit(config, max(point.seconds for point in points))
    limit += 0 if config.cell_seconds else EMBEDDING_SECONDS
    results = simulate_afresh(list(map(cell_at, points, seeds)), cell_seconds=limit, cores=cores)
    stored, differing = read_results(config.layout.store, set(keys)), []
    for point, key, result in zip(points, keys, results, strict=True):
        # A cell that now asks a model something new fails here, since no call is allowed.
        if isinstance(result, str) and not point.model_use:
            raise OverwinterError(f"one of {point.at['policy']} now fails: {result}")
        if isinstance(result, str) or not _same(result, stored[key]):
            differing.append(point)
    return differing


def _same(one: Result, other: Result) -> bool:
    """But for the last bits, which may differ between a cluster's nodes and this machine."""

    def numbers(result: Result) -> dict[str, Floats]:
        metrics = {name: [x] for name, x in result.metrics.items() if not is_measured_time(name)}
        curves = {f"{name}@": [*c.x, *c.y, *c.n] for name, c in result.curves.items()}
        return {name: np.array(each, float) for name, each in (metrics | curves).items()}

    ours, theirs = numbers(one), numbers(other)
    return ours.keys() == theirs.keys() and all(
        each.shape == theirs[name].shape
        and np.allclose(each, theirs[name], 1e-9, 0, equal_nan=True)
        for name, each in ours.items()
    )


def _unpinned(point: Point) -> list[str]:
    return [name for choice in point.choices for name in choice.component.unpinned]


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
