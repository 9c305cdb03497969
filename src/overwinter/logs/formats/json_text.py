"""Read JSON a value at a time, so that a large export never lies in memory whole."""

import json
import re
from collections.abc import Collection, Iterator
from functools import partial
from itertools import islice
from typing import IO, Any

from overwinter.logs.fields import DECODER, decoded
from overwinter.logs.formats.text import from_start
from overwinter.logs.table import LogError

# The keys under which services are known to put their records, in lower case.
WRAPPERS = (
    *("data", "results", "result", "items", "records", "rows", "values", "value", "hits"),
    *("issues", "tickets", "tasks", "events", "resourcespans", "resourcelogs", "batches"),
)

_LONG = 2**22  # characters; a longer value is likelier a whole export than a record
_LONGEST = 2**29
_TOO_LONG = object()
_START = re.compile(r'[\s\ufeff]*(?:\{\s*["}]|\[\s*(?:[{\[]|\]\s*$))')
_OBJECTS = re.compile(r"\[\s*\{")
_GAP = re.compile(r"[\s\ufeff]*")  # files that were joined have a byte-order mark each


def is_json(file: IO[str]) -> bool:
    return _START.match(from_start(file).read(2**16)) is not None


def is_json_lines(file: IO[str]) -> bool:
    head = list(islice(filter(str.strip, iter(partial(from_start(file).readline, _LONG), "")), 2))
    return len(head) == 2 and isinstance(decoded(head[0]), dict)


def json_lines(file: IO[str]) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(from_start(file), start=1):
        if text := line.lstrip("\ufeff").strip():
            try:
                if not isinstance(record := DECODER.decode(text), dict):
                    raise ValueError("it is not an object")
            except (ValueError, RecursionError) as error:
                cause = getattr(error, "msg", error)
                raise LogError(
                    f"each line must be one whole JSON object: {cause}.", number
                ) from None
            yield number, record


class Scanner:
    """Yields each top-level value, or the objects of a long array, bare or under a wrapper."""

    def __init__(self, file: IO[str], wrappers: Collection[str]) -> None:
        self._file, self._wrappers = from_start(file), wrappers
        self._text, self._at, self._line = "", 0, 1

    def __iter__(self) -> Iterator[Any]:
        while start := self._peek():
            if (value := self._value(_LONG)) is not _TOO_LONG:
                yield value
            else:
                yield from self._long_object() if start == "{" else self._long_array()

    def _long_array(self) -> Iterator[Any]:
        if _OBJECTS.match(self._text, self._at):
            return (self._value() for _ in self._members("]"))
        return iter([self._value()])

    def _long_object(self) -> Iterator[Any]:
        whole, is_wrapper = {}, False
        for _ in self._members("}"):
            if not isinstance(key := self._value(), str) or self._peek() != ":":
                raise self._fault("Expecting a key and ':'", self._at)
            self._at += 1
            whole[key] = self._value(_LONG) if key.lower() in self._wrappers else self._value()
            if whole[key] is _TOO_LONG and _OBJECTS.match(self._text, self._at):
                yield from self._long_array()
                is_wrapper = True
            elif whole[key] is _TOO_LONG:
                whole[key] = self._value()
        if not is_wrapper:
            yield whole

    def _members(self, end: str) -> Iterator[None]:
        self._at += 1
        while self._peek() != end:
            yield
            if self._peek() == ",":
                self._at += 1
            elif self._peek() != end:
                raise self._fault(f"Expecting ',' or '{end}'", self._at)
        self._at += 1

    def _peek(self) -> str:
        """The next character that is not a space, or "" at the end."""
        while True:
            self._at = gap.end() if (gap := _GAP.match(self._text, self._at)) else self._at
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def _value(self, longest: int = 2 * _LONGEST) -> Any:
        self._peek()
        while True:
            try:
                value, end = DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                is_cut = error.msg.startswith("Unterminated") or len(self._text) - error.pos < 16
                if is_cut and len(self._text) - self._at > longest:
                    return _TOO_LONG
                if not (is_cut and self._read_more()):
                    raise self._fault(error.msg, error.pos) from None
            else:
                # A number near the end of the text may go on in the next chunk.
                if len(self._text) - end > 2 or not self._read_more():
                    self._at = end
                    return value

    def _read_more(self) -> bool:
        """Read more text. The buffer at least doubles, so a long record is retried few times."""
        held = len(self._text) - self._at
        if held > _LONGEST:
            raise self._fault(f"a record has over {_LONGEST:,} characters", self._at)
        if more := self._file.read(max(_LONG // 4, held)):
            self._line += self._text.count("\n", 0, self._at)
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)

    def _fault(self, cause: str, at: int) -> LogError:
        line = self._line + self._text.count("\n", 0, at)
        if cause.startswith("Unterminated") or not self._text[at:].strip():
            return LogError("the JSON is cut off. Export it again.", line)
        near = self._text[at : at + 30].split("\n")[0]
        return LogError(f"it is not valid JSON: {cause.removesuffix(' at')}, at {near!r}.", line)
