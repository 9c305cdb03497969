"""Parquet files. Arrow casts the values to text, as its other conversions would import pandas."""

from collections.abc import Callable, Iterator
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from overwinter.logs.fields import identity
from overwinter.logs.options import LogOptions
from overwinter.logs.table import LogError, Source, listed

_BATCH = 1024  # rows
_DECIMALS = {"s": 0, "ms": 3, "us": 6, "ns": 9}


def parquet_source(file: IO[bytes], options: LogOptions) -> Source:
    try:
        parquet = pq.ParquetFile(file, pre_buffer=False)
    except pa.ArrowException as error:
        raise LogError(f"it is not a whole Parquet file: {error}") from None
    wanted = [f"{identity(n)}." for n in (*options.column_names, *options.optional_columns, "time")]
    header = parquet.schema_arrow.names
    names = [name for name in header if any(w.startswith(f"{identity(name)}.") for w in wanted)]

    def rows(columns: list[str], convert: Callable[[Any], list[Any]]) -> Iterator[dict[str, Any]]:
        try:
            for batch in parquet.iter_batches(_BATCH, columns=columns, use_threads=False):
                found = batch.schema.names
                for row in zip(*map(convert, batch.columns), strict=True):
                    yield dict(zip(found, row, strict=True))
        except pa.ArrowException as error:
            raise LogError(f"cannot read its {listed(columns)} as plain values: {error}") from None

    return Source(
        records=lambda: enumerate(rows(names, _as_python), start=1),
        size=lambda: parquet.metadata.num_rows,
        noun="row",
        values=lambda: rows(header, _as_field),
        header=header,
    )


def _as_field(values: Any) -> list[Any]:
    """Convert a field that may not be wanted. An unreadable one, such as raw bytes, gives None."""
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
    if isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType):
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
