"""Parse one line of a trace into an event, or into a list of faults."""

import json
import re
from collections.abc import Callable
from difflib import get_close_matches
from typing import Any, NamedTuple

import numpy as np

from overwinter.arrays import Floats

FELT = ("outcome", "transition_error", "memory_agreement")
FIELDS = ("step", "task_embedding", "tool_schema", *FELT)

_LARGEST = 1e100  # so that sums of squares stay finite
_NOT_AN_EVENT = "it is not a JSON object. Write one whole event on each line, and nothing else."
_KEY = re.compile(rf'"({"|".join(FIELDS)}|metadata)"\s*:')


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
