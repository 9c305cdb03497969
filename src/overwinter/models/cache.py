"""Replies on disk, a file for each request, shared by all jobs and studies in a folder."""

import fcntl
import json
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from overwinter.errors import OverwinterError
from overwinter.files import canonical, digest
from overwinter.models.endpoint import Model

FORMAT = 1
FOLDER_VARIABLE = "OVERWINTER_MODEL_CACHE"


def cached(
    model: Model, request: Mapping[str, Any], call: Callable[[], dict[str, Any]]
) -> dict[str, Any]:
    """The lock is held over the call, so a job that wants the same reply waits for it."""
    key = digest(canonical(request))
    path = _folder(model) / key[:2] / f"{key}.json"
    with suppress(FileNotFoundError):
        if reply := _reply_in(path.read_bytes(), path):
            return reply
    with locked(path) as file:
        if reply := _reply_in(file.read(), path):
            return reply
        reply = call()
        record = {"format": FORMAT, "model": model._asdict(), "request": request, "reply": reply}
        file.truncate(0)
        file.write(canonical(record).encode())
        return reply


def has_replies(model: Model) -> bool:
    return any(path.stat().st_size for path in _folder(model).glob("*/*.json"))


@contextmanager
def locked(path: Path) -> Iterator[IO[bytes]]:
    """Reads start at the beginning, and writes go to the end."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+b") as file:
        with suppress(OSError):  # some cluster file systems have no locks: a call may then repeat
            fcntl.flock(file, fcntl.LOCK_EX)
        file.seek(0)
        yield file


def _folder(model: Model) -> Path:
    root = Path(os.environ.get(FOLDER_VARIABLE) or "results/_replies").expanduser()
    return root / digest(canonical(model))[:16]


def _reply_in(content: bytes, path: Path) -> dict[str, Any] | None:
    """None for a file that a kill or a full disk left unfinished."""
    try:
        record = json.loads(content)
        if record["format"] > FORMAT:
            raise OverwinterError(f"{path} was written by a newer Overwinter. Upgrade to read it.")
        return dict(record["reply"])
    except (ValueError, KeyError, TypeError):
        return None
