"""The common form of all formats: each row's family, time and other cells, as text."""

import json
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from overwinter.errors import OverwinterError
from overwinter.logs.fields import (
    identity,
    look_up,
    names_in,
    naming_key,
    plain_values,
    prose,
    tidy,
)
from overwinter.logs.options import LogOptions, option
from overwinter.streams import stream

HEADER_REACH = 100  # rows that are searched for the header
MOST_TEXTS = 500_000  # each has a vector of some 4 KB
LONGEST_CELL = 1_000_000  # characters
_COLUMNS_SHOWN = 12
_FAR_REACH = 10_000  # records that are searched for a field that the first ones lack

# A row's number in the file, its family, its time and its other cells. A list is given as JSON.
Row = tuple[int, str, str, Sequence[str]]
Records = Iterable[tuple[int, dict[str, Any]]]  # each with its number in the file


class LogError(Exception):
    """A fault in a log, at a line or row if it has one. The reader adds the file's name."""

    def __init__(self, message: str, place: int | None = None) -> None:
        super().__init__(message)
        self.place = place


class NoColumnError(LogError):
    """The header lacks a column that was asked for."""


class EmptyError(LogError):
    def __init__(self) -> None:
        super().__init__("it is empty.")


class MissingColumnError(OverwinterError):
    """A wanted column is missing, so the caller may try to read it as another kind of log."""


@dataclass(frozen=True)
class Source:
    """A file's content, whatever its format. Each function reads it from the start."""

    records: Callable[[], Records]
    size: Callable[[], int]  # a quick count of the records, which may stop above the limit
    noun: str  # what a record's number counts
    values: Callable[[], Iterable[Any]]  # all that it holds, in which to look for an agent's runs
    header: Sequence[str] = ()  # JSON has none
    notes: Sequence[str] = ()  # complete once the records have been read
    runs_first: bool = False  # whether runs in it count for more than columns of the wanted names


class Columns(NamedTuple):
    """The names are as the file spells them."""

    header: Sequence[str]
    family: str
    time: str | None
    others: Sequence[str] = ()


class Table(NamedTuple):
    columns: Columns
    rows: Iterator[Row]  # without the blank ones
    notes: Sequence[str] = ()  # complete once the rows have been read
    noun: str = "line"  # what a row's number counts


@contextmanager
def naming_errors(path: Path, noun: str = "line") -> Iterator[None]:
    try:
        yield
    except LogError as error:
        place = f", {noun} {error.place}" if error.place else ""
        kind = MissingColumnError if isinstance(error, NoColumnError) else OverwinterError
        raise kind(f"{path}{place}: {error}") from None
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise OverwinterError(f"{path}: cannot read it: {cause}.") from None
    except RecursionError:
        raise OverwinterError(f"{path}: it is nested too deeply.") from None


def check_size(rows: int) -> None:
    if rows > stream.MOST_TASKS:
        raise LogError(
            f"it has more than {stream.MOST_TASKS:,} rows, which is the limit. "
            "Keep one stretch of it, such as the latest."
        )


def count_up_to_limit(rows: Iterable[object]) -> int:
    return sum(1 for _ in islice(rows, stream.MOST_TASKS + 1))


def table_of(source: Source, options: LogOptions) -> Table:
    _, family, time, others = columns = find_columns(source, options)
    check_size(source.size())
    lists = set(map(identity, options.list_columns))

    def cell(record: dict[str, Any], name: str, number: int) -> str:
        if isinstance(value := record.get(name), str):
            return value
        value = look_up(record, name)
        if name == time or identity(name) in lists:
            return _names_as_cell(value, name, number, is_time=name == time)
        return prose(value)

    def rows() -> Iterator[Row]:
        for number, record in source.records():
            rest = [cell(record, name, number) for name in others]
            when = cell(record, time, number) if time else ""
            yield number, cell(record, family, number), when, rest

    return Table(columns, rows(), source.notes, source.noun)


def find_columns(source: Source, options: LogOptions) -> Columns:
    def head(size: int) -> Iterator[dict[str, Any]]:
        return (record for _, record in islice(source.records(), size))

    header = source.header or [*{name: 0 for each in head(HEADER_REACH) for name in names_in(each)}]
    if not header:
        raise NoColumnError("it has no records. Each task must be a JSON object.")

    def find(name: str, setting: str) -> str:
        spelt = [name] if name in header else [h for h in header if identity(h) == identity(name)]
        if source.header and len(set(spelt)) > 1:
            raise LogError(f"{len(spelt)} columns are called '{name}'. Rename all but one.")
        if spelt or name in options.optional_columns:
            return [*spelt, name][0]
        # It may be a field that the first records lack, or one inside a cell.
        is_possible = not source.header or "." in name
        if is_possible and any(look_up(each, name) is not None for each in head(_FAR_REACH)):
            return name
        raise no_column(header, name, setting)

    family = find(options.family_column, options.named_by)
    others = [find(name, setting) for setting, name in options.other_columns.items()]
    has_time = options.time_column or "time" in map(identity, (*header, *options.optional_columns))
    time = find(options.time_column or "time", "time_column") if has_time else None
    return Columns(header, family, time, others)


def no_column(header: Sequence[str], name: str, setting: str) -> NoColumnError:
    names = {identity(each): tidy(each) for each in header}
    near = get_close_matches(identity(name), names, n=1, cutoff=0.7)
    hint = f" Did you mean '{names[near[0]]}'?" if near else ""
    return NoColumnError(
        f"there is no column '{name}'.{hint} Name one with {option(setting)}. "
        f"The columns are: {listed(header)}."
    )


def listed(names: Iterable[str]) -> str:
    shown = [f"'{name:.40}'" for name in map(tidy, names) if name]
    more = ", ..." if len(shown) > _COLUMNS_SHOWN else ""
    return ", ".join(shown[:_COLUMNS_SHOWN]) + more or "none"


def _names_as_cell(value: Any, name: str, number: int, *, is_time: bool) -> str:
    if isinstance(value, dict) and value and not naming_key(value):
        inner = listed(f"{name}.{key}" for key in value)
        raise LogError(f"'{tidy(name)}' holds an object. Name one of its fields: {inner}.", number)
    values = plain_values(value or None if isinstance(value, dict) else value)
    if isinstance(value, list) and not is_time:
        return json.dumps(values)
    if len(values) > 1:
        raise LogError(f"'{tidy(name)}' holds several values, and a task has one time.", number)
    return "".join(values)


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
