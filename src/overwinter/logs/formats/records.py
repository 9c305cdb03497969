"""The known shapes in which JSON holds records."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import IO, Any

from overwinter.logs.fields import identity, look_up, plain_values, tidy
from overwinter.logs.formats.json_text import WRAPPERS, Scanner, is_json_lines, json_lines
from overwinter.logs.formats.text import from_start
from overwinter.logs.options import LogOptions
from overwinter.logs.table import NoColumnError, Records, Source, count_up_to_limit, find_columns

Route = tuple[str, ...]  # the keys that lead to an array of records

_HEADERS = ("columns", "fields", "headers")
_BODIES = ("data", "rows", "values")


def json_source(file: IO[str], options: LogOptions) -> Source:
    """The records of the first known shape that has the wanted columns."""
    is_lines = is_json_lines(file)
    unnamed = [key for key in WRAPPERS if not _is_named((key,), options)]

    def values() -> Iterator[Any]:
        return (each for _, each in json_lines(file)) if is_lines else iter(Scanner(file, unnamed))

    first, *more = islice(values(), 2)
    table = [] if more else list(_table_rows(first) or ())
    is_wrapper = not more and isinstance(first, dict)
    page = first[0] if isinstance(first, list) and first else first
    routes = [
        route
        for route in _routes(page, ())
        if {key.lower() for key in route} <= {*WRAPPERS}
        or (is_wrapper and _is_named(route, options))
    ]
    # An export of runs that was read by the columns that the user named would lose its times.
    has_time = options.time_column or look_up(page, "time") is not None
    is_own = has_time or set(options.column_names) <= {"text", "answer", "family"}

    def source(route: Route, rows: list[Any] | None = None) -> Source:
        if is_lines and not route:
            return Source(
                lambda: (each for each in json_lines(file) if each[1]),
                lambda: count_up_to_limit(line for line in from_start(file) if line.strip()),
                "line",
                values,
            )
        name = ".".join(route) if _is_named(route, options) else None

        def records() -> Records:
            found = (each for value in rows or values() for each in _objects(value, route))
            return enumerate(({name: each} | each if name else each for each in found), start=1)

        is_choice = route and (len(routes) > 1 or not is_wrapper)
        notes = [f"a task is an object in '{tidy('.'.join(route))}'."] if is_choice else []
        runs_first = bool(route) or not is_own
        return Source(
            records, lambda: count_up_to_limit(records()), "record", values, (), notes, runs_first
        )

    sources = [source((), table)] if table else []
    sources += map(source, [*routes, ()] if is_wrapper else [(), *routes])
    for each in sources if len(sources) > 1 else ():
        with suppress(NoColumnError):
            find_columns(each, options)
            return each
    return sources[0]


def _routes(value: Any, route: Route) -> Iterator[Route]:
    """The keys that lead to each array of objects."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _routes(inner, (*route, key))
    elif route and isinstance(value, list) and value and isinstance(value[0], dict):
        yield route


def _is_named(route: Route, options: LogOptions) -> bool:
    """Whether a column's name starts with the route, as `result.category` does."""
    start = f"{identity('.'.join(route))}."
    return any(identity(name).startswith(start) for name in options.column_names)


def _objects(value: Any, route: Route) -> Iterator[dict[str, Any]]:
    """The objects at the end of a route. An array on the way to it is one of pages."""
    if isinstance(value, list):
        for each in value:
            yield from _objects(each, route)
    elif isinstance(value, dict) and value:
        yield from _objects(value.get(route[0]), route[1:]) if route else [value]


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
