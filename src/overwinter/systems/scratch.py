"""A temporary folder that does not pile up, even if its process is killed."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_IN_USE = ".overwinter-system"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Give a temporary folder. First delete any unlocked ones, which killed processes left."""
    for left in Path(tempfile.gettempdir()).glob(f"*{_IN_USE}"):
        with suppress(OSError), _locked(left):
            shutil.rmtree(left)
    folder = Path(tempfile.mkdtemp())
    with _locked(folder):
        folder = folder.rename(f"{folder}{_IN_USE}")  # after locking, or another would delete it
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    handle = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(handle)
