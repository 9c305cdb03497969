"""Parquet files. Arrow casts the values to text, as its other conversions would import pandas."""

from collections.abc import Iterator
from itertools import count, repeat
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from overwinter.logs.fields import look_up
from overwinter.logs.names import identity
from overwinter.logs.options import LogOptions
from overwinter.logs.table import (
    Columns,
    LogError,
    Row,
    Table,
    as_cell,
    check_size,
    find_columns,
)

_BATCH = 8192  # rows
_DECIMALS = {"s": 0, "ms": 3, "us": 6, "ns": 9}


def read_parquet(file: IO[bytes], options: LogOptions) -> Table:
    try:
        parquet = pq.ParquetFile(file, pre_buffer=False)
    except pa.ArrowException as error:
        raise LogError(f"it is not a whole Parquet file: {error}") from None
    check_size(parquet.metadata.num_rows)
    schema = parquet.schema_arrow
    outer = {field.name: field.name for field in schema}  # each name's top-level column
    for field in schema:
        outer = dict.fromkeys(_inner_names(field.name, field.type), field.name) | outer
    # The keys of a map, or of JSON in a text, are not in the schema.
    holders = {identity(f.name): f.name for f in schema if not pa.types.is_struct(f.type)}
    for name in options.column_names:
        holder = holders.get(identity(name.partition(".")[0]))
        if holder and identity(name) not in map(identity, outer):
            outer[name] = holder
    header = [*schema.names, *(name for name in outer if name not in schema.names)]
    columns = find_columns(header, options)
    return Table(columns, _rows(parquet, columns, outer, options))


def _inner_names(name: str, kind: Any) -> Iterator[str]:
    if pa.types.is_struct(kind):
        for field in kind:
            yield f"{name}.{field.name}"
            yield from _inner_names(f"{name}.{field.name}", field.type)
    elif _is_list(kind):
        yield from _inner_names(name, kind.value_type)


def _rows(
    parquet: Any, columns: Columns, outer: dict[str, str], options: LogOptions
) -> Iterator[Row]:
    header, family, time, others = columns
    names = list(dict.fromkeys(outer[header[place]] for place in columns.wanted))
    first = 1

    def cells(place: int) -> list[str]:
        name = header[place]
        values = _as_python(column := batch[outer[name]])
        if name != outer[name]:
            values = [look_up(each, name[len(outer[name]) + 1 :]) for each in values]
        elif not pa.types.is_nested(column.type):
            return [each or "" for each in values]
        return [as_cell(each, place, columns, options, n) for n, each in enumerate(values, first)]

    try:
        for batch in parquet.iter_batches(_BATCH, columns=names, use_threads=False):
            times = repeat("") if time is None else cells(time)
            rest = zip(*map(cells, others), strict=True)
            yield from zip(count(first), cells(family), times, rest if others else repeat(()))
            first += len(batch)
    except pa.ArrowException as error:
        raise LogError(f"cannot read its {' and '.join(names)} as plain values: {error}") from None


def _is_list(kind: Any) -> bool:
    types = pa.types
    return bool(types.is_list(kind) or types.is_large_list(kind) or types.is_fixed_size_list(kind))


def _as_field(values: Any) -> list[Any]:
    """Convert one field of a struct. An unreadable one, such as raw bytes, gives None."""
    try:
        return _as_python(values)
    except pa.ArrowException:
        return [None] * len(values)


def _as_python(values: Any) -> list[Any]:
    """Convert Arrow values to text or None, nested in dicts and lists as JSON would be."""
    kind = values.type
    if pa.types.is_struct(kind):
        names, fields = [field.name for field in kind], map(_as_field, values.flatten())
        return [dict(zip(names, row, strict=True)) for row in zip(*fields, strict=True)]
    if pa.types.is_map(kind):
        pairs = values.cast(pa.list_(pa.struct([kind.key_field, kind.item_field])))
        return [dict(pair.values() for pair in row) for row in _as_python(pairs)]
    if _is_list(kind):
        items = iter(_as_python(values.flatten()))
        lengths = values.cast(pa.large_list(kind.value_type)).value_lengths().to_pylist()
        return [[next(items) for _ in range(length or 0)] for length in lengths]
    if pa.types.is_duration(kind):
        counts, second = values.cast(pa.int64()).to_pylist(), 10 ** _DECIMALS[kind.unit]
        return [None if each is None else f"PT{each / second:f}S" for each in counts]
    if pa.types.is_timestamp(kind):
        values = values.cast(pa.timestamp(kind.unit))  # in UTC, whatever its zone
    texts: list[str | None] = values.cast(pa.string()).to_pylist()
    return [None if t == "nan" else t for t in texts] if pa.types.is_floating(kind) else texts
