"""Nested records, as JSON and Parquet have them, as rows of cells."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from overwinter.logs.fields import look_up, names_in
from overwinter.logs.names import identity
from overwinter.logs.options import LogOptions
from overwinter.logs.table import HEADER_REACH, Columns, NoColumnError, Row, as_cell, find_columns

Records = Iterable[tuple[int, dict[str, Any]]]  # each with its place in the file

_FAR_REACH = 10_000  # records that are searched for a field that the first ones lack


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
