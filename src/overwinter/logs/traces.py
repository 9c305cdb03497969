"""Check an agent's trace, a line at a time, and give its events."""

import dataclasses
import json
import re
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from overwinter.arrays import Floats
from overwinter.errors import OverwinterError
from overwinter.logs.formats.text import as_text, unpacked
from overwinter.logs.table import counted, naming_errors

FELT = ("outcome", "transition_error", "memory_agreement")
FIELDS = ("step", "task_embedding", "tool_schema", *FELT)

_LARGEST = 1e100  # so that sums of squares stay finite
_NOT_AN_EVENT = "it is not a JSON object. Write one whole event on each line, and nothing else."
_KEY = re.compile(rf'"({"|".join(FIELDS)}|metadata)"\s*:')
MOST_FAULTS = 100
LONGEST_LINE = 2**24  # characters; it bounds the memory that any file can take
_SNIFFED = 20  # lines
_OWN_FIELDS = ("task_embedding", "transition_error", "memory_agreement")


class Event(NamedTuple):
    step: int
    embedding: Floats
    schema: object
    felt: tuple[float, ...]


class Fault(NamedTuple):
    line: int  # from 1
    field: str | None  # None if the line as a whole is at fault
    problem: str

    def __str__(self) -> str:
        return f"line {self.line}{f', {self.field}' if self.field else ''}: {self.problem}"


class EventParser:
    """Parses lines, and checks each against the embedding's length and the last step so far."""

    def __init__(self) -> None:
        self.dimensions: int | None = None
        self._first_line = 0
        self._last_step: int | None = None
        self._readers: dict[str, Callable[[Any], Any]] = {
            "step": self._step,
            "task_embedding": self._embedding,
            "tool_schema": lambda schema: schema,
            **dict.fromkeys(FELT, _number),
        }

    def parse(self, line: int, text: str) -> Event | list[Fault]:
        try:
            record = json.loads(text)
        except json.JSONDecodeError as error:
            return [_syntax_fault(line, text, error)]
        except (RecursionError, ValueError):
            return [Fault(line, None, "it is nested too deeply, or has a number too long to read.")]
        if not isinstance(record, dict):
            return [Fault(line, None, _NOT_AN_EVENT)]
        if self.dimensions is None:
            self._first_line = line
        values, faults = [], []
        for field, read in self._readers.items():
            if field not in record:
                faults.append(Fault(line, field, _missing(field, record)))
                continue
            try:
                values.append(read(record[field]))
            except ValueError as error:
                faults.append(Fault(line, field, str(error)))
        return faults or Event(values[0], values[1], values[2], tuple(values[3:]))

    def _step(self, value: Any) -> int:
        if not (type(value) is int or (type(value) is float and value.is_integer())):
            raise ValueError(f"{_shown(value)} is not a whole number.")
        last, self._last_step = self._last_step, int(value)
        if last is not None and value <= last:
            raise ValueError(f"{int(value)} comes after {last}. Steps must increase.")
        return int(value)

    def _embedding(self, value: Any) -> Floats:
        if not isinstance(value, list) or not value:
            raise ValueError(f"{_shown(value)} is not a list of one or more numbers.")
        self.dimensions = self.dimensions or len(value)
        if len(value) != self.dimensions:
            raise ValueError(
                f"its length is {len(value)}, but {self.dimensions} on line {self._first_line}."
            )
        if set(map(type, value)) == {float}:  # the usual case, checked all at once
            embedding = np.array(value)
            if np.abs(embedding).max() < _LARGEST:
                return embedding
        for place, item in enumerate(value, start=1):
            try:
                _number(item)
            except ValueError as error:
                raise ValueError(f"item {place}: {error}") from None
        return np.array(value, dtype=float)


def _number(value: Any) -> float:
    """True and false count as 1 and 0."""
    if not isinstance(value, int | float):
        raise ValueError(f"{_shown(value)} is not a number.")
    if not abs(value) < _LARGEST:
        raise ValueError(f"{_shown(value)} is not a finite number below {_LARGEST:g} in size.")
    return float(value)


def _missing(field: str, record: dict[str, Any]) -> str:
    others = {key.lower(): key for key in record if key not in FIELDS}
    near = get_close_matches(field, others, n=1)
    return (
        f"it is missing. Is {_shown(others[near[0]])} meant for it?" if near else "it is missing."
    )


def _syntax_fault(line: int, text: str, error: json.JSONDecodeError) -> Fault:
    text = text.rstrip()
    if not text.lstrip().startswith("{") or text[error.pos :] == ",":
        return Fault(line, None, _NOT_AN_EVENT)
    keys = _KEY.findall(text, 0, error.pos + 1)
    field = keys[-1] if keys else None
    if text.count("{") > text.count("}"):
        return Fault(line, field, f"the line is cut off after {len(text):,} characters.")
    cause = error.msg.removesuffix(" at")
    return Fault(line, field, f"it is not valid JSON at column {error.pos + 1}: {cause}.")


def _shown(value: Any) -> str:
    text = json.dumps(value)
    return text if len(text) <= 40 else f"{text[:37]}..."


@dataclasses.dataclass
class Validation:
    """The result of checking a trace. Printing it lists the faults.

    Attributes:
        path: The file.
        events: How many of its events are valid.
        dimensions: The length of their embeddings.
        faults: The first hundred faults, each with its `line`, `field` and `problem`.
        fault_count: How many faults there are in all.
        encoding: The file's, if it is not UTF-8.
    """

    path: Path
    events: int = 0
    dimensions: int = 0
    faults: list[Fault] = dataclasses.field(default_factory=list)
    fault_count: int = 0
    encoding: str | None = None

    @property
    def ok(self) -> bool:
        """Whether the trace has no faults."""
        return not self.fault_count

    def __str__(self) -> str:
        if self.ok:
            events = counted(self.events, "event")
            return f"{self.path}: {events}, with embeddings of length {self.dimensions}. No faults."
        count = counted(self.fault_count, "fault")
        shown = f" The first {MOST_FAULTS}:" if self.fault_count > MOST_FAULTS else ""
        return "\n".join([f"{self.path} has {count}.{shown}", *map(str, self.faults)])

    def read(self) -> Iterator[Event]:
        """Yield the file's valid events, counting them and recording faults on the way."""
        parser = EventParser()
        for number, text in enumerate(_lines(self.path, self.encoding), start=1):
            if text is None:
                problem = f"it has over {LONGEST_LINE:,} characters. Write one event on each line."
                self._note([Fault(number, None, problem)])
            # Files that were joined can have a byte-order mark on any line.
            elif text := text.lstrip("\ufeff").rstrip():
                if text in ("[", "{") and self.ok and not self.events:
                    problem = "this is indented JSON, not JSON Lines. Write one event on each line."
                    self._note([Fault(number, None, problem)])
                    return
                parsed = parser.parse(number, text)
                if isinstance(parsed, Event):
                    self.events, self.dimensions = self.events + 1, len(parsed.embedding)
                    yield parsed
                else:
                    self._note(parsed)
        if self.ok and not self.events:
            raise OverwinterError(f"{self.path} has no events.")

    def _note(self, faults: list[Fault]) -> None:
        self.fault_count += len(faults)
        self.faults += faults[: MOST_FAULTS - len(self.faults)]


def validate_stream(path: str | PathLike[str], *, encoding: str | None = None) -> Validation:
    """Check every line of an agent's trace.

    Args:
        path: A JSON Lines file of events. It may be gzipped.
        encoding: The file's, if it is not UTF-8, such as "utf-16".

    Returns:
        The result. Its `ok` is true if there are no faults, and its `faults` holds the first
        hundred, each with its `line`, `field` and `problem`.

    Raises:
        OverwinterError: If the file cannot be read, or has no events.

    Example:
        >>> _ = Path("trace.jsonl").write_text('{"step": 0.5}')
        >>> print(validate_stream("trace.jsonl").faults[0])
        line 1, step: 0.5 is not a whole number.
    """
    validation = Validation(Path(path), encoding=encoding)
    for _ in validation.read():
        pass
    return validation


def holds_events(path: Path, encoding: str | None) -> bool:
    """Whether the file's first lines look like a trace of events, valid or not."""
    head = list(islice(filter(str.strip, filter(None, _lines(path, encoding))), _SNIFFED))
    return not head or any(f'"{field}"' in text for text in head for field in _OWN_FIELDS)


def _lines(path: Path, encoding: str | None) -> Iterator[str | None]:
    """Yield the file's lines, with None for a line that is too long."""
    with naming_errors(path), unpacked(path) as raw, as_text(raw, encoding) as file:
        while text := file.readline(LONGEST_LINE):
            is_whole = True
            while len(text) == LONGEST_LINE and not text.endswith("\n"):
                text, is_whole = file.readline(LONGEST_LINE), False
            yield text if is_whole else None
