"""Exit cleanly on a file system error, on a stop signal, or when Snakemake has died."""

import errno
import os
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from overwinter.errors import OverwinterError
from overwinter.files import digest
from overwinter.layout import Layout

_PARENT = "OVERWINTER_SNAKEMAKE_PID"
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
_PROBE_BYTES = 1_000_000


def print_error(message: str) -> None:
    print(f"Error: {message}", file=sys.stderr)


@contextmanager
def exit_on_fault(show: Callable[[str], None] = print_error) -> Iterator[None]:
    """On Ctrl-C, an `OverwinterError` or a file system error, exit with no traceback."""
    try:
        yield
    except KeyboardInterrupt:
        raise SystemExit(128 + signal.SIGINT) from None
    except OverwinterError as error:
        show(str(error))
        raise SystemExit(1) from None
    except OSError as error:
        if not (error.errno and (error.filename or error.errno in _NO_ROOM)):
            raise
        show(_in_words(error.filename or Path.cwd(), error.errno))
        raise SystemExit(1) from None


def error_file(layout: Layout, step: str, name: str) -> Path:
    """Where a step says why it failed. Its log also holds whatever a policy printed."""
    return layout.logs / f"{digest(f'{step} {name}')}.error"


def why_full(folder: Path) -> list[str]:
    """Try a write, since on a full disk or quota a step cannot even say why it failed."""
    try:
        with tempfile.TemporaryFile(dir=folder) as probe:
            probe.write(os.urandom(_PROBE_BYTES))
    except OSError as error:
        if error.errno in _NO_ROOM:
            return [_in_words(folder, error.errno)]
    return []


def record_parent_pid() -> None:
    """Record this Snakemake process as the one that `stop_with_parent` watches."""
    os.environ[_PARENT] = str(os.getpid())


def stop_with_parent() -> None:
    """Stop if Snakemake dies, or this step could overwrite what the next run writes."""
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    if _PARENT in os.environ:
        threading.Thread(target=_watch, args=(int(os.environ[_PARENT]),), daemon=True).start()


def _watch(parent: int) -> None:
    try:
        while True:
            os.kill(parent, 0)
            time.sleep(0.2)
    except OSError:
        os.kill(os.getpid(), signal.SIGTERM)


def _in_words(place: object, number: int) -> str:
    advice = " Stored cells are kept: make room, and run again." if number in _NO_ROOM else ""
    return f"{place}: {os.strerror(number)}.{advice}"
