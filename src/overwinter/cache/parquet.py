"""The metadata that every Parquet file carries."""

import json
import platform
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from overwinter.files import replacing

FORMAT = 1
_KEY = b"overwinter"


def stamped(schema: pa.Schema, **provenance: Any) -> pa.Schema:
    versions = {name: version(name) for name in ("overwinter", "numpy")}
    versions["python"] = platform.python_version()
    return schema.with_metadata(
        {_KEY: json.dumps({"format": FORMAT, "versions": versions, **provenance})}
    )


def write_stamped(path: Path, table: pa.Table, **provenance: Any) -> None:
    with replacing(path) as partial:
        pq.write_table(table.cast(stamped(table.schema, **provenance)), partial)


def stamp_of(schema: pa.Schema) -> dict[str, Any]:
    stamp: dict[str, Any] = json.loads((schema.metadata or {}).get(_KEY, b"{}"))
    return stamp
