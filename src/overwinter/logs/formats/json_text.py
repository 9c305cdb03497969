"""Read JSON a record at a time, so that a large export never lies in memory whole."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

from overwinter.logs.fields import DECODER
from overwinter.logs.formats.text import from_start
from overwinter.logs.table import HEADER_REACH, LogError

Route = tuple[str, ...]  # the keys that lead to an array of records

# The keys under which services are known to put their records, in lower case.
WRAPPERS = ("data", "results", "result", "items", "records", "rows", "values", "value", "hits")

_CHUNK = 2**20  # characters
_LONGEST_RECORD = 2**29
_START = re.compile(r'[\s\ufeff]*(?:\{\s*["}]|\[\s*(?:[{\[]|\]\s*$))')
_GAP = re.compile(r"[\s\ufeff]*")  # files that were joined have a byte-order mark each


def is_json(file: IO[str]) -> bool:
    return _START.match(from_start(file).read(_CHUNK)) is not None


class Scanner:
    """Steps through the brackets around records, and lets Python's decoder read each record."""

    def __init__(self, file: IO[str]) -> None:
        self._file, self._text, self._at, self._line = from_start(file), "", 0, 1

    def peek(self) -> str:
        """The next character that is not a space, or "" at the end."""
        while True:
            self._at = gap.end() if (gap := _GAP.match(self._text, self._at)) else self._at
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def documents(self, route: Route = ()) -> Iterator[Iterator[Any]]:
        """The records of each top-level value. A paged export has several, one after another."""
        while self.peek():
            yield self._records(route)

    def records(self, route: Route = ()) -> Iterator[Any]:
        return (record for document in self.documents(route) for record in document)

    def outline(self, depth: int = 6) -> Any:
        """Read the next value, keeping only the first records of each array."""
        if self.peek() == "{" and depth:
            return {key: self.outline(depth - 1) for key in self._keys()}
        if self.peek() == "[":
            items = (self.value() for _ in self._members("]"))
            return [each for place, each in enumerate(items) if place < HEADER_REACH]
        return self.value()

    def _records(self, route: Route) -> Iterator[Any]:
        if route and self.peek() == "{":
            for key in self._keys():
                if key == route[0]:
                    yield from self._records(route[1:])
                else:
                    self.outline()
        elif self.peek() == "[":
            for _ in self._members("]"):
                yield from self._records(route) if route else [self.value()]
        elif (value := self.value()) is not None:
            yield value

    def _keys(self) -> Iterator[str]:
        for _ in self._members("}"):
            key = self.value()
            if not isinstance(key, str) or self.peek() != ":":
                raise self._fault("Expecting a key and ':'", self._at)
            self._at += 1
            yield key

    def _members(self, end: str) -> Iterator[None]:
        self._at += 1
        while self.peek() != end:
            yield
            if self.peek() == ",":
                self._at += 1
            elif self.peek() != end:
                raise self._fault(f"Expecting ',' or '{end}'", self._at)
        self._at += 1

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                is_cut = error.msg.startswith("Unterminated") or len(self._text) - error.pos < 16
                if not (is_cut and self._read_more()):
                    raise self._fault(error.msg, error.pos) from None
            except RecursionError:
                raise self._fault("it is nested too deeply", self._at) from None
            else:
                # A number near the end of the text may go on in the next chunk.
                if len(self._text) - end > 2 or not self._read_more():
                    self._at = end
                    return value

    def _read_more(self) -> bool:
        """Read more text. The buffer at least doubles, so a long record is retried few times."""
        held = len(self._text) - self._at
        if held > _LONGEST_RECORD:
            raise self._fault(f"a record has over {_LONGEST_RECORD:,} characters", self._at)
        if more := self._file.read(max(_CHUNK, held)):
            self._line += self._text.count("\n", 0, self._at)
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)

    def _fault(self, cause: str, at: int) -> LogError:
        line = self._line + self._text.count("\n", 0, at)
        if cause.startswith("Unterminated") or not self._text[at:].strip():
            return LogError("the JSON is cut off. Export it again.", line)
        near = self._text[at : at + 30].split("\n")[0]
        return LogError(f"it is not valid JSON: {cause.removesuffix(' at')}, at {near!r}.", line)


def lists_in(outline: Any, route: Route = ()) -> Iterator[tuple[Route, list[Any]]]:
    """The lists of objects that keys lead to."""
    if isinstance(outline, dict):
        for key, inner in outline.items():
            yield from lists_in(inner, (*route, key))
    elif isinstance(outline, list) and outline and isinstance(outline[0], dict):
        yield route, outline
