"""Hashing and writing, in the ways that keep reruns correct."""

import hashlib
import json
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def canonical(value: object) -> str:
    """JSON that is the same text for the same value, whatever the order of its keys."""
    return json.dumps(value, sort_keys=True, separators=(",", ":"))


def digest(content: str | bytes) -> str:
    data = content.encode() if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()[:32]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a temporary file, which then replaces `path` atomically."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        yield partial
        partial.replace(path)
    except OSError as error:
        error.filename = str(path)
        raise
    finally:
        partial.unlink(missing_ok=True)


def write_atomically(path: Path, content: str | bytes, *, private: bool = False) -> None:
    """Only its owner can read a `private` file."""
    with replacing(path) as partial:
        partial.touch(0o600 if private else 0o666)
        partial.write_bytes(content.encode() if isinstance(content, str) else content)


def write_if_changed(path: Path, text: str, *, private: bool = False) -> None:
    """Write only if the text differs, since Snakemake reruns rules by modification time."""
    if not path.is_file() or path.read_bytes() != text.encode():
        write_atomically(path, text, private=private)


def readable_json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False) + "\n"
