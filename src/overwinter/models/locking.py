"""A file that one job at a time reads and extends."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO


@contextmanager
def locked(path: Path) -> Iterator[IO[bytes]]:
    """Open a file under a lock. Reads start at the beginning, and writes go to the end."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+b") as file:
        with suppress(OSError):  # some cluster file systems have no locks: a call may then repeat
            fcntl.flock(file, fcntl.LOCK_EX)
        file.seek(0)
        yield file
