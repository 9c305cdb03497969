"""Replies on disk, a file for each request, shared by all jobs and studies in a folder."""

import json
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from overwinter.errors import OverwinterError
from overwinter.files import canonical, digest
from overwinter.models.endpoint import Model
from overwinter.models.locking import locked
from overwinter.models.reply import NoAnswerError, Reply

FORMAT = 1
FOLDER_VARIABLE = "OVERWINTER_MODEL_CACHE"


def cached(
    model: Model,
    request: Mapping[str, Any],
    call: Callable[[], Reply],
    clean: Callable[[Reply], Reply],
) -> Reply:
    """Return the stored reply to a request, or make the `call` and store its reply.

    A stored reply goes through `clean`, and is requested again if that finds no answer in it. The
    file stays locked during the call, so a job that wants the same reply waits for it.
    """
    key = key_of(request)
    path = _folder(model) / key[:2] / f"{key}.json"
    with suppress(FileNotFoundError, NoAnswerError):
        if reply := _reply_in(path.read_bytes(), path):
            return clean(reply)
    with locked(path) as file:
        with suppress(NoAnswerError):
            if reply := _reply_in(file.read(), path):
                return clean(reply)
        reply = call()
        record = {"format": FORMAT, "model": model._asdict(), "request": request}
        file.truncate(0)
        file.write(canonical(record | {"reply": asdict(reply)}).encode())
        return reply


def key_of(request: Mapping[str, Any]) -> str:
    return digest(canonical(request))


def has_replies(model: Model) -> bool:
    return any(path.stat().st_size for path in _folder(model).glob("*/*.json"))


def _folder(model: Model) -> Path:
    root = Path(os.environ.get(FOLDER_VARIABLE) or "results/_replies").expanduser()
    return root / digest(canonical(model))[:16]


def _reply_in(content: bytes, path: Path) -> Reply | None:
    """Parse a stored reply. Returns None if a kill or a full disk left the file unfinished."""
    try:
        record = json.loads(content)
        if record["format"] > FORMAT:
            raise OverwinterError(f"{path} was written by a newer Overwinter. Upgrade to read it.")
        reply = Reply(**record["reply"])
        return reply if isinstance(reply.text, str) else None
    except (ValueError, KeyError, TypeError):
        return None
