"""Simulate the cells of one job. It imports little, because every job pays for the imports."""

import random
import time
from pathlib import Path
from typing import Any

import numpy as np

from overwinter.errors import OverwinterError
from overwinter.files import write_atomically
from overwinter.measures import Result
from overwinter.plugins.fingerprint import fingerprint
from overwinter.plugins.loading import describe_failure
from overwinter.sweep.cell import Cell
from overwinter.sweep.jobs import read_job
from overwinter.sweep.shards import write_shard

_SECONDS_BETWEEN_SAVES = 30
_EDITED = "its code or input file changed after the run began. Run again."


class Simulator:
    """Keeps the latest stream, for the next cell that shares it."""

    def __init__(self) -> None:
        self._stream: object = None
        self._prepared: Any = None

    def __call__(self, cell: Cell) -> Result:
        world = cell.world.build()
        if cell.stream != self._stream:
            self._prepared = world.prepare(cell.schedule.build(), cell.seed)
            self._stream = cell.stream
        # So that a policy which uses the global generators does not depend on the cell before it.
        random.seed(cell.seed)
        np.random.seed(cell.seed % 2**32)  # noqa: NPY002
        result: Result = world.simulate(self._prepared, cell.policy.build(), cell.budget, cell.seed)
        return result


def run_job(job_file: Path, store: Path, failures: Path) -> None:
    """A cell that fails leaves its reason in `failures`, and costs the other cells nothing."""

    def fail(key: str, reason: str) -> None:
        write_atomically(failures / f"{key}.txt", reason)

    def save() -> None:
        for key in _edited(job_file) & results.keys():
            del results[key]
            fail(key, _EDITED)
        if results:
            write_shard(store, results)
            results.clear()

    results: dict[str, Result] = {}
    simulate, edited, saved_at = Simulator(), _edited(job_file), time.monotonic()
    try:
        for key, cell in read_job(job_file).cells.items():
            try:
                if key in edited:
                    raise OverwinterError(_EDITED)
                results[key] = simulate(cell)
            except OverwinterError as error:
                fail(key, str(error))
            except (Exception, SystemExit) as error:
                fail(key, describe_failure(error))
            if time.monotonic() - saved_at > _SECONDS_BETWEEN_SAVES:
                save()
                saved_at = time.monotonic()
    finally:
        save()


def _edited(job_file: Path) -> set[str]:
    """The cells whose results would now be stored under a key that no longer describes them."""
    fingerprint.cache_clear()
    return {key for key, cell in read_job(job_file).cells.items() if _current_key(cell) != key}


def _current_key(cell: Cell) -> str | None:
    try:
        return cell.key
    except OverwinterError:
        return None
