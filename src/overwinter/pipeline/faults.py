"""Exit cleanly on a file system error, on a stop signal, or when Snakemake has died."""

import errno
import os
import re
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from overwinter.errors import OverwinterError, exit_on_error

_OWNER = "OVERWINTER_SNAKEMAKE_PID"
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
_PROBE_BYTES = 1_000_000
_LOG_TAIL_BYTES = 20_000
_ERROR_START = re.compile(r"^(Error: |Traceback \(most recent call last\))", re.MULTILINE)
_ADVICE = "Stored cells are kept: make room, and run again."


@contextmanager
def exit_on_fault() -> Iterator[None]:
    """As `exit_on_error`, and also for Ctrl-C and file system errors."""
    with exit_on_error():
        try:
            yield
        except KeyboardInterrupt:
            raise SystemExit(128 + signal.SIGINT) from None
        except OSError as error:
            if not (error.errno and (error.filename or error.errno in _NO_ROOM)):
                raise
            advice = f" {_ADVICE}" if error.errno in _NO_ROOM else ""
            place = error.filename or Path.cwd()
            raise OverwinterError(f"{place}: {os.strerror(error.errno)}.{advice}") from None


def last_error(log: Path) -> str:
    """The reason with which a failed step ended its log, without what a policy printed."""
    with log.open("rb") as file:
        file.seek(max(log.stat().st_size - _LOG_TAIL_BYTES, 0))
        tail = file.read().decode(errors="replace")
    starts = [found.start() for found in _ERROR_START.finditer(tail)]
    return tail[starts[-1] :].strip() if starts else ""


def announce_if_full(folder: Path) -> None:
    """Try a write, since on a full disk or quota a step cannot even log why it failed."""
    try:
        with tempfile.TemporaryFile(dir=folder) as probe:
            probe.write(os.urandom(_PROBE_BYTES))
    except OSError as error:
        if error.errno in _NO_ROOM:
            print(f"\nError: {folder}: {error.strerror}. {_ADVICE}\n", file=sys.stderr)


def own_the_steps() -> None:
    """Record this Snakemake process as the one that `stop_with_owner` watches."""
    os.environ[_OWNER] = str(os.getpid())


def stop_with_owner() -> None:
    """Stop if Snakemake dies, or this step could overwrite what the next run writes."""
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    if _OWNER in os.environ:
        threading.Thread(target=_watch, args=(int(os.environ[_OWNER]),), daemon=True).start()


def _watch(owner: int) -> None:
    try:
        while True:
            os.kill(owner, 0)
            time.sleep(0.2)
    except OSError:
        os.kill(os.getpid(), signal.SIGTERM)
