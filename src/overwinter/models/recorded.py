"""Record the replies that this process uses, and answer from such a record with no server.

The file is JSON Lines: its format, then for each model a line that names it and a line for each
reply, in the order of the requests' digests. It holds no prompt.
"""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import astuple
from itertools import groupby
from pathlib import Path
from typing import Any

from overwinter.errors import OverwinterError
from overwinter.files import canonical, write_if_changed
from overwinter.models.cache import key_of
from overwinter.models.endpoint import Model
from overwinter.models.reply import Reply

FORMAT = 1

Replies = dict[tuple[Model, str], Reply]  # by model and request's digest; merge them with `|`

_recordings: list[tuple[Replies, Path | None, Replies]] = []  # what was used, and any source


@contextmanager
def recording(source: Path | None = None) -> Iterator[Replies]:
    """Gives a mapping that fills with every reply used. A `source` replaces server and cache."""
    used: Replies = {}
    _recordings.append((used, source, read_replies(source) if source else {}))
    try:
        yield used
    finally:
        _recordings.pop()


def reply_to(model: Model, request: Mapping[str, Any], otherwise: Callable[[], Reply]) -> Reply:
    if not _recordings:
        return otherwise()
    key, (used, source, known) = (model, key_of(request)), _recordings[-1]
    if source and key not in known:
        raise OverwinterError(
            f"{source} has no reply of {model} to request {key[1]}. The study or its code has "
            "changed since these replies were exported, or the file is incomplete."
        )
    used[key] = known[key] if source else otherwise()
    return used[key]


def write_replies(path: Path, replies: Replies) -> None:
    """Write replies in sorted order, so that the same replies always give the same file."""
    lines: list[object] = [{"format": FORMAT}]
    for model, keys in groupby(sorted(replies), lambda key: key[0]):
        lines.append(model._asdict())
        lines += [[key[1], *astuple(replies[key])] for key in keys]
    write_if_changed(path, "".join(f"{canonical(line)}\n" for line in lines))


def read_replies(path: Path) -> Replies:
    try:
        first, *lines = path.read_bytes().splitlines() or [b""]
    except OSError as error:
        raise OverwinterError(f"cannot read {path}: {error.strerror}.") from None
    match _parsed(first):
        case {"format": int(version)} if version > FORMAT:
            raise OverwinterError(f"{path} was written by a newer Overwinter. Upgrade to read it.")
        case {"format": int()}:
            pass
        case _:
            raise OverwinterError(f"{path}, line 1: this is not a file of exported replies.")
    replies: Replies = {}
    model = None
    for number, line in enumerate(lines, 2):
        match _parsed(line):
            case {"name": str(name), "revision": str(revision)}:
                model = Model(name, revision)
            case [str(key), str(text), bool(cut), int() | None as read, int() | None as wrote] if (
                model and (model, key) not in replies
            ):
                replies[model, key] = Reply(text, cut, read, wrote)
            case _ if line.strip():
                raise OverwinterError(f"{path}, line {number}: this reply is damaged or repeated.")
    return replies


def _parsed(line: bytes) -> object:
    try:
        return json.loads(line)
    except ValueError:
        return None
