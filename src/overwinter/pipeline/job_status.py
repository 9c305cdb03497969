"""How far a running job has come, in a small file that the submit host reads."""

import json
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from overwinter.files import write_atomically

_SECONDS_BETWEEN_WRITES = 1


class JobStatus(NamedTuple):
    done: int = 0  # cells
    estimate: float = 0  # the seconds that they were expected to take
    seconds: float = 0  # the seconds that they did take
    activity: str = ""  # for a job that simulates nothing, the line to show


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
