"""Simulate the cells of one job. It imports little, because every job pays for the imports."""

import re
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from overwinter.cache.log_tables import tables_for
from overwinter.cache.lookup import Lookup, records_of, write_record
from overwinter.cache.shards import keys_in, open_shard, write_shard
from overwinter.errors import OverwinterError
from overwinter.files import canonical, digest, write_atomically
from overwinter.layout import Layout
from overwinter.plugins.fingerprint import fingerprint
from overwinter.sweep.cell import Cell, final_key, name_in_run
from overwinter.sweep.failures import EDITED, GIVEN_UP, MOST_HANGS, Failure, Failures
from overwinter.sweep.isolation import STOP_SIGNALS, Finished, Isolated
from overwinter.sweep.jobs import Job, Order, read_job

_SECONDS_BETWEEN_SAVES = 30
_SHARD = re.compile(r"[0-9a-f]{2}/[0-9a-f]+\.parquet")


def run_job(job_file: Path, layout: Layout, progress: Callable[[int, int], None]) -> list[Path]:
    """A cell that fails leaves its reason, and costs the other cells nothing.

    Returns the files that it added to the store. It raises only if a retry could do better.
    `progress` is called with the cells that have ended, in whichever way, and their total.
    """
    text, failures = job_file.read_bytes(), Failures(layout.failures)
    job = read_job(text)
    saver = _Saver(job, text, job_file.with_suffix(".saved"), layout.store, failures)
    edited = _edited(job)
    done, was_killed = saver.saved_earlier(job.orders.keys() - edited), False
    components = (part for order in job.orders.values() for part in order.cell.parts)
    with (
        tables_for(components, layout.tables),
        _noting_stop_signals() as must_stop,
        closing(Isolated(job.orders, must_stop)) as child,
    ):
        in_order = sorted(job.orders.items(), key=lambda each: each[1].cell.users_sources)
        for ended, (key, order) in enumerate(in_order):
            progress(ended, len(in_order))
            if key in done:
                continue
            outcome: Finished | Failure | None
            if key in edited:
                outcome = Failure(EDITED)
            elif failures.count(_hangs(order)) >= MOST_HANGS:
                outcome = Failure(GIVEN_UP)
            else:
                outcome = child.simulate(key)
            if isinstance(outcome, Finished):
                saver.add(key, outcome)
            if outcome is None or must_stop():
                saver.save()
                raise OverwinterError("stopped. Finished cells are kept: run again to go on.")
            if isinstance(outcome, Failure):
                failures.record(key, outcome.reason)
                was_killed |= outcome.kind == "killed"
                if outcome.kind == "hung":
                    failures.tally(_hangs(order))
        saver.save()
        progress(len(in_order), len(in_order))
    if was_killed and failures.count(f"retried/{job_file.stem}") < job.retries:
        failures.tally(f"retried/{job_file.stem}")
        raise OverwinterError("a cell seems to have run out of memory. A retry asks for more.")
    return saver.files()


class _Saver:
    """Moves results to the store, and lists the shards in a journal, for a retry to read."""

    def __init__(self, job: Job, text: bytes, journal: Path, store: Path, failures: Failures):
        self._orders, self._job_text, self._journal = job.orders, text, journal
        self._store, self._failures = store, failures
        self._shards = _SHARD.findall(
            journal.read_text(errors="replace") if journal.exists() else ""
        )
        self._stored: set[str] = set()
        self._finished: dict[str, Finished] = {}
        self._saved_at = time.monotonic()

    def saved_earlier(self, names: set[str]) -> set[str]:
        shards = {name: open_shard(self._store / name) for name in self._shards}
        self._shards = [name for name, shard in shards.items() if shard]
        self._stored = {key for shard in shards.values() if shard for key in keys_in(shard)}
        lookup = Lookup(self._store, self._stored)
        cells = {name: self._orders[name].cell for name in names} if self._stored else {}
        return {
            name for name, cell in cells.items() if lookup.find(final_key(cell.key), cell.folders)
        }

    def add(self, name: str, finished: Finished) -> None:
        self._finished[name] = finished
        if time.monotonic() - self._saved_at > _SECONDS_BETWEEN_SAVES:
            self.save()

    def save(self) -> None:
        for name in _edited(read_job(self._job_text)) & self._finished.keys():
            del self._finished[name]
            self._failures.record(name, EDITED)
        results = {
            write_record(self._store, final_key(self._orders[name].cell.key), used): result
            for name, (result, used) in self._finished.items()
        }
        if results:
            self._shards.append(str(write_shard(self._store, results).relative_to(self._store)))
            self._stored.update(results)
            write_atomically(self._journal, "\n".join(self._shards))
            self._finished.clear()
        self._saved_at = time.monotonic()

    def files(self) -> list[Path]:
        shards = (self._store / name for name in self._shards)
        return sorted({*shards, *records_of(self._store, self._stored)})


@contextmanager
def _noting_stop_signals() -> Iterator[Callable[[], bool]]:
    """They only set a flag, so that a second Ctrl-C cannot cut a save short."""
    received: list[int] = []

    def note(number: int, _: object) -> None:
        received.append(number)

    heeded = [number for number in STOP_SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
    earlier = {number: signal.signal(number, note) for number in heeded}
    try:
        yield lambda: bool(received)
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


def _hangs(order: Order) -> str:
    """Hangs count by policy and by studies, so giving up harms none that could still finish."""
    return f"hung/{digest(canonical([order.cell.policy.identity, order.studies]))}"


def _edited(job: Job) -> set[str]:
    """The cells whose results would now be stored under a key that no longer describes them.

    A cell keeps the key that it first had, so the job must be freshly read.
    """
    fingerprint.cache_clear()
    return {name for name, order in job.orders.items() if _current_name(order.cell) != name}


def _current_name(cell: Cell) -> str | None:
    try:
        return name_in_run(cell.key, cell.folders)
    except OverwinterError:
        return None
