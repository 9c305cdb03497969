"""What a job tells the submit host: how far it has come, and at last which shards it wrote."""

import os
import time
from contextlib import suppress
from pathlib import Path

from overwinter.files import write_atomically
from overwinter.layout import Layout

_SECONDS_BETWEEN_WRITES = 1
_PATIENCE = "OVERWINTER_LATENCY_WAIT"


class Counter:
    """Counts a job's cells or texts, in a file beside its receipt."""

    def __init__(self, receipt: Path) -> None:
        self._file, self._written_at = count_file(receipt), 0.0

    def set(self, done: int, total: int) -> None:
        if done == total or time.monotonic() - self._written_at >= _SECONDS_BETWEEN_WRITES:
            self._written_at = time.monotonic()
            with suppress(OSError):  # no job fails for want of a progress line
                write_atomically(self._file, f"{done} {total}")


def count_file(receipt: Path) -> Path:
    return receipt.with_suffix(".count")


def read_count(receipt: Path) -> tuple[int, int]:
    """What is done, and the total. Both are 0 if the job has not started."""
    try:
        done, total = map(int, count_file(receipt).read_bytes().split())
    except (OSError, ValueError):
        return 0, 0
    return done, total


def allow_latency(seconds: float) -> None:
    """Hands Snakemake's `latency-wait` to the steps. As a setting, it would make them run again."""
    os.environ[_PATIENCE] = str(seconds)


def wait_for_stored(layout: Layout) -> None:
    """Wait for the shards that the receipts list: a shared file system may show them late."""
    receipts = layout.receipt("*").parent.glob(layout.receipt("*").name)
    give_up_at = time.monotonic() + float(os.environ.get(_PATIENCE, 0))
    lines = (line for each in receipts for line in each.read_text(errors="replace").splitlines())
    stored = set(map(Path, lines))
    # List the folder, as readers of shards do: NFS may show a file before it lists it.
    while stored.difference(layout.store.glob("*/*")) and time.monotonic() < give_up_at:
        time.sleep(0.2)
