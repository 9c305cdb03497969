"""Merge the store's shards into few, and find or delete the cells that no study uses."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import pyarrow as pa

from overwinter.cache.folder_lock import lock_folder
from overwinter.cache.lookup import Lookup, record_paths, records_of
from overwinter.cache.parquet import stamp_of
from overwinter.cache.shards import keys_in, open_shard, set_aside, shard_paths, write_table
from overwinter.cache.studies import StudyRecord, recorded_studies
from overwinter.errors import OverwinterError
from overwinter.files import canonical
from overwinter.layout import Layout
from overwinter.study.named import named_studies
from overwinter.study.study import load_study
from overwinter.sweep.study_cells import cells_now, read_store

CELLS_A_SHARD = 2000  # kept modest, since a shard is read whole


def prune_store(delete: bool) -> Iterator[str]:
    """Yields the lines to print, as it goes."""
    store = Layout().store
    if not store.is_dir():
        raise OverwinterError(
            f"there is no {store} here. Go to the folder that you run studies in."
        )
    lock_folder()
    lookup, records = read_store(store, set_aside), recorded_studies(store)
    stored = lookup.stored
    used, notes = _cells_in_use(records, lookup)
    yield from notes
    gone = [record for record in records if not record.study.exists()]
    unused = stored - used
    for record in gone:
        only_its = len(unused & lookup.variants(record.keys))
        yield f"{record.study} is gone. No other study uses {only_its:,} of its cells."

    debris = [*store.glob("*/*.damaged"), *store.glob("*/.*.partial")]
    before = _extent(store)
    compact(store, used.__contains__ if delete else lambda _: True)
    yield f"The store had {before}, and has {_extent(store)}."
    what = f"{len(unused):,} cells that no study uses"
    what += f", and {len(debris):,} damaged or unfinished files" if debris else ""
    if delete:
        unused_records = record_paths(store) - records_of(store, used)
        for path in (*debris, *unused_records, *(record.file for record in gone)):
            path.unlink(missing_ok=True)
        yield f"Kept {len(stored & used):,} cells. Deleted {what}."
    else:
        yield f"It holds {len(stored & used):,} cells that are in use, and {what}."
        if unused or debris:
            yield "To delete those: overwinter prune --delete"


def _cells_in_use(records: list[StudyRecord], lookup: Lookup) -> tuple[set[str], list[str]]:
    """A study that cannot be read just now keeps the cells that it had when last planned."""
    last_planned = {record.study: record.keys for record in records if record.study.exists()}
    used: set[str] = set()
    notes = []
    for path in dict.fromkeys([*named_studies().values(), *last_planned]):
        try:
            keys = set(cells_now(load_study(path), lookup).keys)
            notes.append(f"{path} uses {len(keys):,} cells.")
        except OverwinterError as error:
            keys = lookup.variants(last_planned.get(path, []))
            notes.append(f"{path} keeps the {len(keys):,} cells of its last run: {error}")
        used.update(keys)
    return used, notes


def _extent(store: Path) -> str:
    sizes = [path.stat().st_size for path in shard_paths(store)]
    noun = "shard" if len(sizes) == 1 else "shards"
    return f"{len(sizes):,} {noun} ({sum(sizes) / 1e6:,.2f} MB)"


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
