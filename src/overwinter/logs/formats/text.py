"""Text files, in whichever encoding they were saved."""

import codecs
import io
from typing import IO

from overwinter.logs.options import option
from overwinter.logs.table import LogError

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}


def as_text(file: IO[bytes], encoding: str | None) -> IO[str]:
    """Open a file as text, in the given encoding or a detected one.

    With no encoding given, bytes that are not UTF-8 are escaped and passed on, since they matter
    only if they are in a cell that is used.
    """
    start = file.read(1024)
    file.seek(0)
    marked = next((name for mark, name in _MARKS.items() if start.startswith(mark)), None)
    name = marked or encoding or _unmarked(start)
    errors = "surrogateescape" if name.startswith("utf-8") and not encoding else "strict"
    try:
        return io.TextIOWrapper(file, name, errors)
    except LookupError:
        raise LogError(
            f"unknown {option('encoding')} '{encoding}'. Examples: utf-8, cp1251, shift_jis."
        ) from None


def _unmarked(start: bytes) -> str:
    """Guess the encoding of a file with no byte-order mark. In UTF-16, every other byte is 0."""
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 4 and min(even, odd) < len(start) / 20:
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"
