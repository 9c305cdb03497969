"""One run at a time in a folder."""

import os
from functools import cache

from overwinter.errors import OverwinterError, require_unix
from overwinter.layout import Layout


@cache
def lock_folder() -> int:
    """Take the lock. It is held until this process ends, or closes the returned descriptor.

    Snakemake's own lock comes too late: planning has by then rewritten the other run's manifests.
    """
    require_unix()
    import fcntl

    path = Layout().work / "lock"
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        raise OverwinterError(
            f"another run is using {path.parent.parent.resolve()}. Wait for it to end."
        ) from None
    except OSError:
        pass  # some cluster file systems have no locks, and that is no reason to refuse the run
    return descriptor
