"""Merge the store's shards into few, and leave out cells that are there twice or not wanted."""

import os
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import pyarrow as pa

from overwinter.cache.parquet import stamp_of
from overwinter.cache.shards import keys_in, open_shard, shard_paths, write_table
from overwinter.files import canonical

CELLS_A_SHARD = 2000  # kept modest, since a shard is read whole


def compact(store: Path, is_wanted: Callable[[str], bool]) -> None:
    """A shard is deleted only once its cells are saved in another, so a kill loses nothing."""
    seen: set[str] = set()
    written: set[Path] = set()
    for paths in _by_provenance(store):
        batch: dict[Path, pa.Table] = {}
        for path in paths:
            if path in written or not (shard := open_shard(path)):
                continue
            keys = keys_in(shard)
            keep = [key not in seen and is_wanted(key) for key in keys]
            seen.update(keys)
            if all(keep) and (len(keys) >= CELLS_A_SHARD or len(paths) == 1):
                continue
            batch[path] = shard.read(use_threads=False).filter(keep)
            if sum(map(len, batch.values())) >= CELLS_A_SHARD:
                _merge(store, batch, written)
                batch = {}
        _merge(store, batch, written)


def _merge(store: Path, batch: dict[Path, pa.Table], written: set[Path]) -> None:
    if any(map(len, batch.values())):
        merged = write_table(store, pa.concat_tables(batch.values()).combine_chunks())
        for path in (merged, merged.parent, store):
            _sync(path)
        written.add(merged)
    # A merged shard can have the name of one that an interrupted compaction left.
    for path in batch.keys() - written:
        path.unlink()


def _by_provenance(store: Path) -> list[list[Path]]:
    """Group shards by the versions that wrote them, so a merged shard records them truly."""
    groups = defaultdict(list)
    for path in shard_paths(store):
        if shard := open_shard(path):
            groups[canonical(stamp_of(shard.schema_arrow))].append(path)
    return list(groups.values())


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
