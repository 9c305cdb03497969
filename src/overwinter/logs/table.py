"""The common form of all formats: each row's family, time and other cells, as text."""

import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from overwinter.errors import OverwinterError
from overwinter.logs.fields import identity, naming_key, plain_values, prose, tidy
from overwinter.logs.options import LogOptions, option
from overwinter.streams import stream

HEADER_REACH = 100  # rows that are searched for the header
MOST_TEXTS = 500_000  # each has a vector of some 4 KB
LONGEST_CELL = 1_000_000  # characters
_COLUMNS_SHOWN = 12

# A row's number in the file, its family, its time and its other cells. A list is given as JSON.
Row = tuple[int, str, str, Sequence[str]]


class LogError(Exception):
    """A fault in a log, at a line or row if it has one. The reader adds the file's name."""

    def __init__(self, message: str, place: int | None = None) -> None:
        super().__init__(message)
        self.place = place


class NoColumnError(LogError):
    """The header lacks a column that was asked for."""


class MissingColumnError(OverwinterError):
    """A wanted column is missing, so the caller may try to read it as another kind of log."""


class Columns(NamedTuple):
    header: Sequence[str]
    family: int
    time: int | None
    others: Sequence[int] = ()
    lists: Sequence[int] = ()  # those of the above in which a list stays a list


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


def header_rank(row: Sequence[str], options: LogOptions) -> int:
    """Score a row as a header: 2 if it names the family and time, 1 if only the family, else 0."""
    names, family = set(map(identity, row)), identity(options.family_column)
    if family not in names and family.partition(".")[0] not in names:
        return 0
    return 1 + (identity(options.time_column or "time") in names)


def likeliest_header(rows: Sequence[Sequence[str]], options: LogOptions) -> int:
    """The index of the likeliest header.

    If no row names the family, it is the first fullest one.
    """

    def likelihood(place: int) -> tuple[int, int]:
        filled = sum(bool(cell.strip()) for cell in rows[place])
        return header_rank(rows[place], options), filled

    return max(range(len(rows)), key=likelihood)


def find_columns(header: Sequence[str], options: LogOptions) -> Columns:
    family = _find(header, options.family_column, options.named_by)
    others = [_find(header, name, setting) for setting, name in options.other_columns.items()]
    time = None
    if options.time_column is not None or "time" in map(identity, header):
        time = _find(header, options.time_column or "time", "time_column")
    lists = [_find(header, name, options.named_by) for name in options.list_columns]
    return Columns(header, family, time, others, lists)


def _find(header: Sequence[str], name: str, setting: str) -> int:
    names = [identity(cell) for cell in header]
    places = [place for place, each in enumerate(names) if each == identity(name)]
    exact = [place for place in places if header[place] == name]
    if len(places) == 1 or len(exact) == 1:
        return (exact or places)[0]
    if places:
        raise LogError(f"{len(places)} columns are called '{name}'. Rename all but one.")
    near = get_close_matches(identity(name), names, n=1, cutoff=0.7)
    hint = f" Did you mean '{tidy(header[names.index(near[0])])}'?" if near else ""
    raise NoColumnError(
        f"there is no column '{name}'.{hint} Name one with {option(setting)}. "
        f"The columns are: {listed(header)}."
    )


def listed(names: Iterable[str]) -> str:
    shown = [f"'{name:.40}'" for name in map(tidy, names) if name]
    more = ", ..." if len(shown) > _COLUMNS_SHOWN else ""
    return ", ".join(shown[:_COLUMNS_SHOWN]) + more or "none"


def as_cell(value: Any, place: int, columns: Columns, number: int) -> str:
    """Convert a nested value to the text of a cell, for the column at `place` in row `number`."""
    if isinstance(value, str):
        return value
    if place != columns.time and place not in columns.lists:
        return prose(value)
    name = tidy(columns.header[place])
    if isinstance(value, dict) and value and not naming_key(value):
        inner = listed(f"{name}.{key}" for key in value)
        raise LogError(f"'{name}' holds an object. Name one of its fields: {inner}.", number)
    values = plain_values(value or None if isinstance(value, dict) else value)
    if place != columns.time and isinstance(value, list):
        return json.dumps(values)
    if len(values) > 1:
        raise LogError(f"'{name}' holds several values, and a task has one time.", number)
    return "".join(values)


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
