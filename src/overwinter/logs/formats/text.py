"""Open a user's file, gzipped or not, as UTF-8 or in the encoding that they gave."""

import gzip
import io
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from overwinter.logs.options import option
from overwinter.logs.table import LogError


class EncodingError(LogError):
    def __init__(self, encoding: str, line: int | None = None) -> None:
        super().__init__(
            f"it is not {encoding} text. Save it as UTF-8, or set {option('encoding')} to the one "
            "that it has, such as cp1252 or utf-16.",
            line,
        )


@contextmanager
def unpacked(path: Path) -> Iterator[io.BufferedReader]:
    with path.open("rb") as file:
        if file.peek(2).startswith(b"\x1f\x8b"):
            with gzip.open(file) as packed:
                yield io.BufferedReader(cast(io.RawIOBase, packed))
        else:
            yield file


@contextmanager
def as_text(file: io.BufferedReader, encoding: str | None) -> Iterator[IO[str]]:
    start, name = file.peek(4)[:4], encoding or "UTF-8"
    try:
        text = io.TextIOWrapper(file, "utf-8-sig" if start.startswith(BOM_UTF8) else name)
    except LookupError:
        raise LogError(
            f"unknown {option('encoding')} '{encoding}'. Examples: utf-8, cp1251, shift_jis."
        ) from None
    if "\0" in start.decode(name, "ignore"):  # UTF-16 may decode as UTF-8, into nonsense
        raise EncodingError(name)
    with text:
        try:
            yield text
        except UnicodeError as error:
            raise EncodingError(name, _line_of(error, file)) from None


def _line_of(error: UnicodeError, file: io.BufferedReader) -> int | None:
    if not (isinstance(error, UnicodeDecodeError) and file.seekable()):
        return None
    offset = file.tell() - len(error.object) + error.start
    file.seek(0)
    return file.read(max(offset, 0)).count(b"\n") + 1


def from_start(file: IO[str]) -> IO[str]:
    """Rewind a file, to just after its byte-order mark if the encoding has left one."""
    file.seek(0)
    if file.read(1) != "\ufeff":
        file.seek(0)
    return file
