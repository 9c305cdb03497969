"""Parquet files."""

from collections.abc import Iterator
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from overwinter.logs.fields import as_written, identity
from overwinter.logs.options import LogOptions
from overwinter.logs.table import LogError, Source, listed


def parquet_source(file: IO[bytes], options: LogOptions) -> Source:
    try:
        parquet = pq.ParquetFile(file, pre_buffer=False)
    except pa.ArrowException as error:
        raise LogError(f"it is not a whole Parquet file: {error}") from None
    wanted = [f"{identity(n)}." for n in (*options.column_names, *options.optional_columns, "time")]
    header = parquet.schema_arrow.names
    names = [name for name in header if any(w.startswith(f"{identity(name)}.") for w in wanted)]

    def rows(columns: list[str]) -> Iterator[dict[str, Any]]:
        try:
            for batch in parquet.iter_batches(1024, columns=columns, use_threads=False):
                yield from map(_as_json, batch.to_pylist())
        except (pa.ArrowException, ValueError, OverflowError) as error:
            raise LogError(f"cannot read its {listed(columns)} as plain values: {error}") from None

    return Source(
        records=lambda: enumerate(rows(names), start=1),
        size=lambda: parquet.metadata.num_rows,
        noun="row",
        values=lambda: rows(header),
        header=header,
    )


def _as_json(value: Any) -> Any:
    """The value as it would be read from JSON, with numbers and times as text."""
    if isinstance(value, list) and value and isinstance(value[0], tuple):  # the pairs of a map
        value = dict(value)
    if isinstance(value, dict):
        return {str(key): _as_json(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(_as_json, value))
    if value is None or value != value:  # NaN
        return None
    return str(value).lower() if isinstance(value, bool) else as_written(value)
