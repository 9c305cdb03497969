"""JSON objects: one on each line, or in an array, bare or wrapped as services give it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import IO, Any

from overwinter.logs.fields import DECODER, decoded, look_up, names_in
from overwinter.logs.formats.json_tables import reshaped
from overwinter.logs.formats.json_text import Route, Scanner, arrays_in
from overwinter.logs.names import identity, tidy
from overwinter.logs.options import LogOptions
from overwinter.logs.table import (
    HEADER_REACH,
    Columns,
    LogError,
    NoColumnError,
    Row,
    Table,
    as_cell,
    check_size,
    find_columns,
)
from overwinter.streams import stream

Records = Iterable[tuple[int, Any]]

_LONGEST_SNIFFED = 2**22  # characters; a longer first line is likelier a whole export
_FAR_REACH = 10_000  # records that are searched for a field that the first ones lack


def read_json_lines(file: IO[str], skip: int, options: LogOptions) -> Table | None:
    """Read JSON Lines. Returns None unless there are several lines and the first is an object."""
    lines = islice(_from_line(file, skip, _LONGEST_SNIFFED), HEADER_REACH)
    head = list(islice((line for line in lines if line.strip()), 2))
    if len(head) < 2 or not isinstance(decoded(head[0]), dict):
        return None
    check_size(_count(line for line in _from_line(file, skip) if not line.isspace()))
    columns = _columns(partial(_lines, file, skip), options)
    return Table(columns, _rows(_lines(file, skip), columns, options))


def read_json(file: IO[str], skip: int, options: LogOptions) -> Table:
    """Read the array that has the wanted columns, or else the top-level objects."""
    scanner = Scanner(file, skip)
    outline = scanner.outline()
    is_alone = isinstance(outline, dict) and not scanner.peek()
    arrays = sorted(arrays_in(outline), key=lambda array: -len(array[1]))
    routes = [route for route, items in arrays if route and items and isinstance(items[0], dict)]
    if not is_alone:
        routes.insert(0, ())
    elif not routes or len(arrays[0][1]) < HEADER_REACH:  # else it is too long to be one record
        routes.append(())
    errors = []
    ways = [(route, partial(_records, file, skip, route, options)) for route in routes]
    if not scanner.peek() and reshaped(outline):
        ways.insert(0, ((), partial(_reshaped_records, file, skip)))
    for route, records in ways:
        try:
            columns = _columns(records, options)
        except NoColumnError as error:
            errors.append(error)
            continue
        check_size(_count(records()))  # which also finds any fault of syntax, with its line
        is_choice = bool(route) and (sum(map(bool, routes)) > 1 or not is_alone)
        notes = [f"a task is an object in '{tidy('.'.join(route))}'."] * is_choice
        return Table(columns, _rows(records(), columns, options), notes, "record")
    raise errors[0]


def has_own_columns(file: IO[str], skip: int, options: LogOptions) -> bool:
    """Whether the file is a bare array whose first record has all the wanted columns.

    If the user names a column, the record must have a time too. Otherwise an export of runs could
    be read as a plain log, and lose its times.
    """
    scanner = Scanner(file, skip)
    first = next(scanner.records(), None) if scanner.peek() == "[" else None
    names = options.column_names
    if not set(names) <= {"text", "answer", "family"}:
        names.append(options.time_column or "time")
    return all(look_up(first, name) is not None for name in names)


def _count(rows: Iterable[object]) -> int:
    return sum(1 for _ in islice(rows, stream.MOST_TASKS + 1))


def _from_line(file: IO[str], skip: int, longest: int = -1) -> Iterator[str]:
    file.seek(0)
    return islice(file if longest < 0 else iter(lambda: file.readline(longest), ""), skip, None)


def _lines(file: IO[str], skip: int) -> Records:
    for number, line in enumerate(_from_line(file, skip), start=skip + 1):
        if line.isspace() or line.startswith("#"):
            continue
        try:
            record = DECODER.decode(line.lstrip("\ufeff").rstrip().removesuffix(","))
            if not isinstance(record, dict):
                raise ValueError("it is not an object")
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", error)
            raise LogError(f"each line must be one whole JSON object: {cause}.", number) from None
        yield number, record


def _records(file: IO[str], skip: int, route: Route, options: LogOptions) -> Records:
    """Yield the records at `route`. A column's name may include the route, as `result.category`."""
    prefix = ".".join(route)
    is_named = bool(route) and identity(options.family_column).startswith(f"{identity(prefix)}.")
    # `gh api --slurp` gives an array of pages, each an array.
    items = (
        each if isinstance(each, list) else [each] for each in Scanner(file, skip).records(route)
    )
    for number, record in enumerate(chain.from_iterable(items), start=1):
        if isinstance(record, dict):
            yield number, {prefix: record} | record if is_named else record


def _reshaped_records(file: IO[str], skip: int) -> Records:
    return enumerate(reshaped(Scanner(file, skip).value()) or (), start=1)


def _columns(records: Callable[[], Records], options: LogOptions) -> Columns:
    names = (name for _, record in islice(records(), HEADER_REACH) for name in names_in(record))
    header = {identity(name): name for name in dict.fromkeys(names)}
    if not header:
        raise NoColumnError("it has no records. Each task must be a JSON object.")
    with suppress(NoColumnError):
        return find_columns(list(header.values()), options)
    for name in (name for name in options.column_names if identity(name) not in header):
        if all(look_up(each, name) is None for _, each in islice(records(), _FAR_REACH)):
            break
        header[identity(name)] = name
    return find_columns(list(header.values()), options)


def _rows(records: Records, columns: Columns, options: LogOptions) -> Iterator[Row]:
    header, family, time, others = columns

    def cell(place: int) -> str:
        value = record.get(header[place])
        if type(value) is str:
            return value
        return as_cell(look_up(record, header[place]), place, columns, options, number)

    for number, record in records:
        if record:
            rest = [cell(place) for place in others] if others else ()
            yield number, cell(family), "" if time is None else cell(time), rest
