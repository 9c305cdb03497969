"""Simulate the cells of one job. It imports little, because every job pays for the imports."""

import signal
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from overwinter.errors import OverwinterError
from overwinter.files import canonical, digest, write_atomically
from overwinter.measures import Result
from overwinter.plugins.fingerprint import fingerprint
from overwinter.sweep.cell import Cell
from overwinter.sweep.failures import EDITED, GIVEN_UP, MOST_HANGS, Failures
from overwinter.sweep.isolation import STOP_SIGNALS, Failure, Isolated
from overwinter.sweep.jobs import Order, read_job
from overwinter.sweep.shards import keys_in, open_shard, write_shard

_SECONDS_BETWEEN_SAVES = 30


def run_job(job_file: Path, store: Path, failures_folder: Path) -> None:
    """A cell that fails leaves its reason, and costs the other cells nothing.

    It raises only if another attempt at the job could do better.
    """
    text, failures = job_file.read_bytes(), Failures(failures_folder)
    job, saver = read_job(text), _Saver(text, job_file.with_suffix(".saved"), store, failures)
    done, edited, was_killed = saver.saved_earlier(), _edited(text), False
    with _noting_stop_signals() as must_stop, closing(Isolated(job.orders, must_stop)) as child:
        for key, order in job.orders.items():
            if key in done:
                continue
            outcome: Result | Failure | None
            if key in edited:
                outcome = Failure(EDITED)
            elif failures.count(_hangs(order)) >= MOST_HANGS:
                outcome = Failure(GIVEN_UP)
            else:
                outcome = child.simulate(key)
            if isinstance(outcome, Result):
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
    if was_killed and failures.count(f"retried/{job_file.stem}") < job.retries:
        failures.tally(f"retried/{job_file.stem}")
        raise OverwinterError("a cell seems to have run out of memory. A retry asks for more.")


class _Saver:
    """Moves results to the store, and lists the shards in a journal, for a retry to read."""

    def __init__(self, job_text: bytes, journal: Path, store: Path, failures: Failures) -> None:
        self._job_text, self._journal = job_text, journal
        self._store, self._failures = store, failures
        self._shards = journal.read_text(errors="replace").split() if journal.exists() else []
        self._results: dict[str, Result] = {}
        self._saved_at = time.monotonic()

    def saved_earlier(self) -> set[str]:
        shards = (open_shard(self._store / name) for name in self._shards)
        return {key for shard in shards if shard for key in keys_in(shard)}

    def add(self, key: str, result: Result) -> None:
        self._results[key] = result
        if time.monotonic() - self._saved_at > _SECONDS_BETWEEN_SAVES:
            self.save()

    def save(self) -> None:
        for key in _edited(self._job_text) & self._results.keys():
            del self._results[key]
            self._failures.record(key, EDITED)
        if self._results:
            shard = write_shard(self._store, self._results)
            self._shards.append(str(shard.relative_to(self._store)))
            write_atomically(self._journal, "\n".join(self._shards))
            self._results.clear()
        self._saved_at = time.monotonic()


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


def _edited(job_text: bytes) -> set[str]:
    """The cells whose results would now be stored under a key that no longer describes them."""
    fingerprint.cache_clear()
    orders = read_job(job_text).orders
    return {key for key, order in orders.items() if _current_key(order.cell) != key}


def _current_key(cell: Cell) -> str | None:
    try:
        return cell.key
    except OverwinterError:
        return None
