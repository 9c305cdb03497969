"""The store of finished cells: Parquet shards that never change, each named by its content."""

import io
import json
import math
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

import pyarrow as pa
import pyarrow.json
import pyarrow.parquet as pq

from overwinter.errors import OverwinterError
from overwinter.files import digest, write_atomically
from overwinter.measures import Result
from overwinter.sweep.parquet import FORMAT, stamp_of, stamped

_NUMBERS = pa.list_(pa.float64())
_METRIC = pa.struct({"name": pa.string(), "value": pa.float64()})
_CURVE = pa.struct({"name": pa.string(), "x": _NUMBERS, "y": _NUMBERS, "n": pa.list_(pa.int64())})
SCHEMA = pa.schema({"cell": pa.string(), "metrics": pa.list_(_METRIC), "curves": pa.list_(_CURVE)})


def write_shard(store: Path, results: Mapping[str, Result]) -> None:
    lines = "\n".join(_as_json(key, result) for key, result in results.items()).encode()
    # Through JSON, because building Arrow arrays from lists imports pandas, at 0.6 s a job.
    table = pyarrow.json.read_json(
        io.BytesIO(lines),
        pyarrow.json.ReadOptions(use_threads=False, block_size=len(lines) + 1),
        pyarrow.json.ParseOptions(explicit_schema=SCHEMA),
    )
    content = io.BytesIO()
    table = table.replace_schema_metadata(stamped(SCHEMA).metadata)
    pq.write_table(table, content, compression="zstd")
    name = digest(content.getvalue())
    write_atomically(store / name[:2] / f"{name}.parquet", content.getvalue())


def finished_cells(store: Path) -> set[str]:
    return {key for shard in open_shards(store) for key in keys_in(shard)}


def keys_in(shard: pq.ParquetFile) -> list[str]:
    keys: list[str] = shard.read(["cell"], use_threads=False).column(0).to_pylist()
    return keys


def open_shards(store: Path) -> Iterator[pq.ParquetFile]:
    """A shard that no longer matches its name is set aside, so that its cells count as missing."""
    for path in sorted(store.glob("*/*.parquet")):
        content = path.read_bytes()
        if digest(content) != path.stem:
            print(f"Warning: {path} is damaged, and has been set aside.", file=sys.stderr)
            path.replace(path.with_suffix(".damaged"))
            continue
        shard = pq.ParquetFile(pa.BufferReader(content))
        if stamp_of(shard.schema_arrow).get("format") != FORMAT:
            raise OverwinterError(f"{path} was written by a newer Overwinter. Upgrade to read it.")
        yield shard


def _as_json(key: str, result: Result) -> str:
    metrics = [
        {"name": name, "value": None if value is None or math.isnan(value) else value}
        for name, value in result.metrics.items()
    ]
    curves = [{"name": name, **curve._asdict()} for name, curve in result.curves.items()]
    return json.dumps({"cell": key, "metrics": metrics, "curves": curves})
