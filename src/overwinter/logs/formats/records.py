"""Nested records as rows of cells, and the known shapes in which JSON holds such records."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import IO, Any

from overwinter.logs.fields import DECODER, decoded, identity, look_up, names_in, plain_values, tidy
from overwinter.logs.formats.json_text import WRAPPERS, Route, Scanner, lists_in
from overwinter.logs.formats.text import from_start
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

_WRAPPERS = (*WRAPPERS, "issues", "tickets", "tasks", "events")
_HEADERS = ("columns", "fields", "headers")
_BODIES = ("data", "rows", "values")
_LONGEST_SNIFFED = 2**22  # characters; a longer first line is likelier a whole export
Records = Iterable[tuple[int, dict[str, Any]]]  # each with its place in the file

_FAR_REACH = 10_000  # records that are searched for a field that the first ones lack


def read_json_lines(file: IO[str], options: LogOptions) -> Table | None:
    """Returns None unless there are several lines and the first is an object."""
    lines = iter(partial(from_start(file).readline, _LONGEST_SNIFFED), "")
    head = list(islice((line for line in lines if line.strip()), 2))
    if len(head) < 2 or not isinstance(decoded(head[0]), dict):
        return None
    _check_count(line for line in from_start(file) if line.strip())
    columns = find_fields(partial(_lines, file), options)
    return Table(columns, rows_of(_lines(file), columns))


def read_json(file: IO[str], options: LogOptions) -> Table:
    """Read the first known shape that has the wanted columns."""
    scanner = Scanner(file)
    outline = scanner.outline()
    is_alone = not scanner.peek()
    is_wrapper = is_alone and isinstance(outline, dict)
    page = outline[0] if isinstance(outline, list) and outline else outline
    routes = [
        route
        for route, _ in lists_in(page)
        if route
        and (
            {key.lower() for key in route} <= {*_WRAPPERS}
            or (is_wrapper and _is_named(route, options))
        )
    ]
    routes = [*routes, ()] if is_wrapper else [(), *routes]
    ways = [(route, partial(_records, file, route, options)) for route in routes]
    if is_alone and _table_rows(outline):
        ways.insert(0, ((), partial(_records_of_table, file)))
    errors = []
    for route, records in ways:
        try:
            columns = find_fields(records, options)
        except NoColumnError as error:
            errors.append(error)
            continue
        _check_count(iter(records()))  # which also finds any fault of syntax, with its line
        is_choice = route and (len(routes) > 2 or not is_wrapper)
        notes = [f"a task is an object in '{tidy('.'.join(route))}'."] if is_choice else []
        return Table(columns, rows_of(records(), columns), notes, "record")
    raise NoColumnError(
        f"{errors[0]} The known shapes of JSON are objects, on lines or in an array; an array "
        f"under {', '.join(_WRAPPERS)}; a table from pandas; and runs from OpenTelemetry, Langfuse "
        "or a chat. If the array is under another key, put that key before the column's name, as "
        "in 'calls.queue'."
    )


def has_own_columns(file: IO[str], options: LogOptions) -> bool:
    """Whether the file is a bare array whose first record has all the wanted columns.

    If the user names a column, the record must have a time too. Otherwise an export of runs could
    be read as a plain log, and lose its times.
    """
    scanner = Scanner(file)
    first = next(scanner.records(), None) if scanner.peek() == "[" else None
    names = options.column_names
    if not set(names) <= {"text", "answer", "family"}:
        names.append(options.time_column or "time")
    return all(look_up(first, name) is not None for name in names)


def _check_count(rows: Iterator[object]) -> None:
    check_size(sum(1 for _ in islice(rows, stream.MOST_TASKS + 1)))


def _lines(file: IO[str]) -> Records:
    for number, line in enumerate(from_start(file), start=1):
        if not (text := line.lstrip("\ufeff").strip()):  # files that were joined have a mark each
            continue
        try:
            record = DECODER.decode(text)
            if not isinstance(record, dict):
                raise ValueError("it is not an object")
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", error)
            raise LogError(f"each line must be one whole JSON object: {cause}.", number) from None
        yield number, record


def _is_named(route: Route, options: LogOptions) -> bool:
    """Whether a column's name starts with the route, as `result.category` does."""
    start = f"{identity('.'.join(route))}."
    return any(identity(name).startswith(start) for name in options.column_names)


def _records(file: IO[str], route: Route, options: LogOptions) -> Records:
    is_named = route and _is_named(route, options)
    # `gh api --slurp` gives an array of pages, each an array.
    items = (each if isinstance(each, list) else [each] for each in Scanner(file).records(route))
    for number, record in enumerate(chain.from_iterable(items), start=1):
        if isinstance(record, dict):
            yield number, {".".join(route): record} | record if is_named else record


def _records_of_table(file: IO[str]) -> Records:
    return enumerate(_table_rows(Scanner(file).value()) or (), start=1)


def _table_rows(value: Any) -> Iterator[dict[str, Any]] | None:
    """An object for each row of a table from pandas or Sheets, or None for any other value."""
    holder = value if isinstance(value, dict) else {"values": value}
    rows = next((holder[key] for key in _BODIES if _holds(holder.get(key), list)), None)
    if rows:
        header = next((holder[key] for key in _HEADERS if isinstance(holder.get(key), list)), None)
        if header is None and not _holds(rows[0], str):
            return None
        names = ["".join(plain_values(name)) for name in header or rows[0]]
        return (dict(zip(names, row, strict=False)) for row in (rows if header else rows[1:]))
    if not isinstance(value, dict) or len(value) < 2:
        return None
    parts = list(value.values())
    if _holds(parts, dict) and all(part.keys() == parts[0].keys() for part in parts):
        if all(map(str.isdecimal, parts[0])):  # each part is a column, keyed by row number
            return ({name: value[name][row] for name in value} for row in parts[0])
        return iter(parts)
    is_columns = _holds(parts, list) and len(set(map(len, parts))) == 1
    if is_columns and not any(_holds(part, dict) for part in parts):
        return (dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True))
    return None


def _holds(value: Any, kind: type) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, kind) for v in value)


def find_fields(
    records: Callable[[], Records], options: LogOptions, known: Iterable[str] = ()
) -> Columns:
    names = (name for _, record in islice(records(), HEADER_REACH) for name in names_in(record))
    header = {identity(name): name for name in dict.fromkeys([*known, *names])}
    if not header:
        raise NoColumnError("it has no records. Each task must be a JSON object.")
    header |= {identity(name): name for name in options.optional_columns}
    for name in options.column_names:
        found = (look_up(each, name) is not None for _, each in islice(records(), _FAR_REACH))
        if identity(name) not in header and not any(found):
            break
        header[identity(name)] = name  # as it was given, since an exact match is preferred
    return find_columns(list(header.values()), options)


def rows_of(records: Records, columns: Columns) -> Iterator[Row]:
    header, family, time, others, _ = columns

    def cell(place: int) -> str:
        value = record.get(header[place])
        if isinstance(value, str):
            return value
        return as_cell(look_up(record, header[place]), place, columns, number)

    for number, record in records:
        if record:
            rest = [cell(place) for place in others]
            yield number, cell(family), "" if time is None else cell(time), rest
