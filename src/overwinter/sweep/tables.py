"""Gather a study's cells from the store into its runs and curves tables."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from overwinter.cache.lookup import Lookup, without_record
from overwinter.cache.parquet import stamped, write_stamped
from overwinter.cache.shards import SCHEMA, keys_in, open_shards
from overwinter.errors import OverwinterError, unknown
from overwinter.files import replacing
from overwinter.layout import Layout, StudyFiles
from overwinter.plugins.dependencies import Folders
from overwinter.sweep.cell import final_key, name_in_run
from overwinter.sweep.failures import EDITED, GIVEN_UP, Failures
from overwinter.sweep.manifest import Manifest, hash_of_cells

_CELLS_A_BATCH = 2000
_REASONS_SHOWN = 3
_NOT_STORED = "it is not in the store. Run again."
_BLAMELESS = (EDITED, GIVEN_UP, _NOT_STORED)


def write_tables(
    manifest: Manifest, folders: list[Folders], layout: Layout, files: StudyFiles
) -> list[str]:
    """Returns the keys of the rows. It raises, and writes nothing, unless every cell is there."""
    keys, cells = _collect(manifest, folders, layout.store, layout.failures)
    axes = _axes(manifest)
    cells_hash = hash_of_cells(manifest.points, keys)
    provenance = {"study": manifest.study, "world": manifest.world, "cells": cells_hash}
    table = axes.drop_columns("privilege")
    for name, values in _metrics(cells, _metric_names(manifest, cells)).items():
        table = table.append_column(name, values)
    table = table.append_column("privilege", axes["privilege"])

    batches = _curves(cells, axes)
    first = next(batches)
    with (
        replacing(files.curves) as partial,
        pq.ParquetWriter(partial, stamped(first.schema, **provenance)) as writer,
    ):
        writer.write_table(first)
        for batch in batches:
            writer.write_table(batch)
    write_stamped(files.runs, table, **provenance)
    return keys


def _collect(
    manifest: Manifest, folders: list[Folders], store: Path, failures: Path
) -> tuple[list[str], pa.Table]:
    """Read the cells, and check each one's record again, since files may have changed."""
    seeds = len(manifest.seeds)
    planned = list(map(without_record, manifest.keys))
    cells = [(final_key(key), folders[row // seeds]) for row, key in enumerate(planned)]
    wanted = {key for key, _ in cells}
    parts = [SCHEMA.empty_table()]
    for shard in open_shards(store):
        rows = [row for row, key in enumerate(keys_in(shard)) if without_record(key) in wanted]
        if rows:
            parts.append(shard.read(use_threads=False).take(rows))
    found = pa.concat_tables(parts).combine_chunks()
    lookup = Lookup(store, set(found["cell"].to_pylist()))
    keys = [lookup.find(*cell) or "" for cell in cells]
    reasons = {
        row: Failures(failures).reason(name_in_run(planned[row], its_folders))
        or (EDITED if lookup.has_stale(key) else _NOT_STORED)
        for row, (key, its_folders) in enumerate(cells)
        if not keys[row]
    }
    if reasons:
        raise OverwinterError(_explain_missing(manifest, reasons))
    return keys, found.take(pc.index_in(pa.array(keys), found["cell"]))


def _explain_missing(manifest: Manifest, missing: dict[int, str]) -> str:
    rows_by_reason = defaultdict(list)
    for row, reason in missing.items():
        rows_by_reason[reason].append(row)
    lines = [
        f"{manifest.study} gets no verdict: {len(missing):,} of its {len(manifest.keys):,} cells "
        "did not finish."
    ]
    for reason in sorted(rows_by_reason, key=_BLAMELESS.__contains__)[:_REASONS_SHOWN]:
        rows = rows_by_reason[reason]
        others = f" and {len(rows) - 1:,} more" if len(rows) > 1 else ""
        lines.append(f"Cell {manifest.name_of(rows[0])}{others}: {reason}")
        if reason not in _BLAMELESS:
            lines.append(f"  To replay it: {manifest.replay_command(rows[0])}")
    return "\n".join(lines)


def _axes(manifest: Manifest) -> pa.Table:
    points = pa.Table.from_pylist(manifest.points)
    points = points.append_column("privilege", pa.array(manifest.privileges))
    rows = points.take(np.repeat(np.arange(len(points)), len(manifest.seeds)))
    return rows.add_column(3, "seed", pa.array(np.tile(manifest.seeds, len(points))))


def _metric_names(manifest: Manifest, cells: pa.Table) -> list[str]:
    if manifest.unconfirmed is None:
        return manifest.metrics
    given = {
        kind: cells[f"{kind}s"].combine_chunks().flatten().field("name").unique().to_pylist()
        for kind in ("metric", "curve")
    }
    for name, place in manifest.unconfirmed.items():
        kind, name = ("curve", name[:-1]) if name.endswith("@") else ("metric", name)
        if name not in given[kind]:
            kept = "Its cells are kept."
            raise OverwinterError(f"{place}{unknown(kind, name, given[kind])} {kept}")
    return list(dict.fromkeys([*given["metric"], *manifest.metrics]))


def _metrics(cells: pa.Table, names: list[str]) -> dict[str, pa.Array]:
    lists = cells["metrics"].combine_chunks()
    pairs, rows = lists.flatten(), pc.list_parent_indices(lists).to_numpy()
    values = pairs.field("value").to_numpy(zero_copy_only=False)
    columns = {}
    for name in names:
        chosen = pc.equal(pairs.field("name"), name).to_numpy(zero_copy_only=False)
        column = np.full(len(cells), np.nan)
        column[rows[chosen]] = values[chosen]
        columns[name] = pa.array(column, mask=np.isnan(column))
    return columns


def _curves(cells: pa.Table, axes: pa.Table) -> Iterator[pa.Table]:
    """In batches, since the long form repeats the axes for every point."""
    for start in range(0, len(cells), _CELLS_A_BATCH):
        lists = cells["curves"].slice(start, _CELLS_A_BATCH).combine_chunks()
        curves = lists.flatten()
        curve_of_point = pc.list_parent_indices(curves.field("x"))
        cell_of_point = pc.list_parent_indices(lists).take(curve_of_point)
        labels = axes.slice(start, _CELLS_A_BATCH).take(cell_of_point)
        table = labels.drop_columns("privilege")
        table = table.append_column("curve", curves.field("name").take(curve_of_point))
        for column in ("x", "y", "n"):
            table = table.append_column(column, curves.field(column).flatten())
        yield table.append_column("privilege", labels["privilege"])
