"""What a job tells the submit host: how far it has come, and at last which shards it wrote."""

import json
import os
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from overwinter.files import write_atomically
from overwinter.layout import Layout

_SECONDS_BETWEEN_WRITES = 1
_PATIENCE = "OVERWINTER_LATENCY_WAIT"


class JobStatus(NamedTuple):
    done: int = 0  # cells
    estimate: float = 0  # the seconds that they were expected to take
    seconds: float = 0  # the seconds that they did take
    activity: str = ""  # for a job that simulates nothing, the line to show


def time_left(seconds: float) -> str:
    for unit, length in (("h", 3600), ("min", 60)):
        if seconds >= 1.5 * length:
            return f"about {seconds / length:,.0f} {unit} left"
    return f"about {5 * round(seconds / 5)} s left" if seconds > 5 else "a few seconds left"


def status_file(receipt: Path) -> Path:
    return receipt.with_suffix(".status")


def write_status(receipt: Path, status: JobStatus) -> None:
    with suppress(OSError):  # no job fails for want of a progress line
        write_atomically(status_file(receipt), json.dumps(status))


def read_status(receipt: Path) -> JobStatus | None:
    """None if the job has not started."""
    try:
        return JobStatus(*json.loads(status_file(receipt).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


class CellCounter:
    """Keeps the status file of a job that simulates cells."""

    def __init__(self, receipt: Path) -> None:
        self._receipt, self._started = receipt, time.monotonic()
        self._status = JobStatus()
        self.write()

    def add(self, estimate: float) -> None:
        now, before = time.monotonic(), self._status
        self._status = JobStatus(before.done + 1, before.estimate + estimate, now - self._started)
        if now - self._written_at >= _SECONDS_BETWEEN_WRITES:
            self.write()

    def write(self) -> None:
        write_status(self._receipt, self._status)
        self._written_at = time.monotonic()


def write_receipt(receipt: Path, stored: Iterable[Path]) -> None:
    write_atomically(receipt, "".join(f"{path}\n" for path in stored))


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
