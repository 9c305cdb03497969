"""Parquet files. Arrow casts the values to text, as its other conversions would import pandas."""

from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from overwinter.logs.fields import identity
from overwinter.logs.formats.records import Records, find_fields, rows_of
from overwinter.logs.options import LogOptions
from overwinter.logs.table import LogError, Table, check_size

_BATCH = 8192  # rows
_DECIMALS = {"s": 0, "ms": 3, "us": 6, "ns": 9}


def read_parquet(file: IO[bytes], options: LogOptions) -> Table:
    try:
        parquet = pq.ParquetFile(file, pre_buffer=False)
    except pa.ArrowException as error:
        raise LogError(f"it is not a whole Parquet file: {error}") from None
    check_size(parquet.metadata.num_rows)
    asked = (*options.column_names, *options.optional_columns, "time")
    wanted = [f"{identity(name)}." for name in asked]
    header = parquet.schema_arrow.names
    names = [name for name in header if any(w.startswith(f"{identity(name)}.") for w in wanted)]

    def records() -> Records:
        first = 1
        try:
            for batch in parquet.iter_batches(_BATCH, columns=names, use_threads=False):
                for number, row in enumerate(
                    zip(*map(_as_python, batch.columns), strict=True), first
                ):
                    yield number, dict(zip(batch.schema.names, row, strict=True))
                first += len(batch)
        except pa.ArrowException as error:
            raise LogError(
                f"cannot read its {' and '.join(names)} as plain values: {error}"
            ) from None

    columns = find_fields(records, options, header)
    return Table(columns, rows_of(records(), columns), noun="row")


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
