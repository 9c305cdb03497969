"""Whether a stored verdict still holds for its study, its lock and its code as they are now."""

import json
import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from overwinter.cache.lookup import Lookup
from overwinter.cache.studies import recorded_studies
from overwinter.errors import OverwinterError
from overwinter.layout import Layout, StudyFiles
from overwinter.pipeline.stamps import Memo, was_altered
from overwinter.study.gates import gate_outcomes, verdict_of
from overwinter.study.locked import plan_hash
from overwinter.study.named import named_studies
from overwinter.study.registration import lock_path, registration_of, registration_status
from overwinter.study.study import Study, load_quietly
from overwinter.sweep.study_cells import cells_now

DAMAGED = "its files were edited or damaged"


def why_stale(study: Study, files: StudyFiles, store: Lookup | None = None) -> str | None:
    try:
        record = json.loads(files.verdict.read_bytes())
        judged = files.step("judge")
        is_altered = was_altered(judged, files.verdict) or was_altered(judged, files.summary)
        if files.runs.exists():
            pq.read_schema(files.runs)
        if is_altered or not _follows_from_its_comparisons(record):
            return DAMAGED
        if record["plan"] != plan_hash(study):
            return "the study has changed"
        if record["cells"] != cells_now(study, store).hash:
            needs = ", and it needs a real model to be run again" if study.models else ""
            return f"its code or its input has changed{needs}"
        # A clone lacks the largest summaries. Its verdicts' numbers are left to `verify`.
        is_left_out = not (files.summary.exists() or files.runs.exists())
        summary = "" if is_left_out else files.summary.read_bytes().decode()
        now = registration_of(registration_status(study, files), summary, record["comparisons"])
        return None if now.items() <= record.items() else "its lock has changed"
    except (OSError, LookupError, TypeError, ValueError, AttributeError):
        return DAMAGED


def other_verdicts(
    layout: Layout, planned: Collection[str], store: Lookup
) -> dict[str, str | None]:
    """The studies that this run leaves as they are, each with why it is stale."""
    names = [path.parent.name for path in layout.results.glob("*/verdict.json")]
    names = [name for name in names if name not in planned]
    paths = _study_files(layout) if names else {}
    found: dict[str, str | None] = dict.fromkeys(names, "its study file is not here")
    for name in found.keys() & paths.keys():
        try:
            found[name] = _why_stale_now(paths[name], layout.of(name), store)
        except OverwinterError:
            found[name] = "its study no longer loads"
    return found


def _why_stale_now(path: Path, files: StudyFiles, store: Lookup) -> str | None:
    """Remembered where that is safe, since a checkout has dozens of studies to load."""
    memo = Memo(f"studies/{path.stem}")
    if (known := memo.recall()) and known["path"] == str(path):
        return str(known["reason"]) if known["reason"] else None
    study = load_quietly(path)
    reason = why_stale(study, files, store)
    if (inputs := _inputs(study)) is not None:
        read = [path, lock_path(study), files.verdict, files.summary, files.runs, *inputs]
        memo.keep({"path": str(path), "reason": reason}, [*read, files.step("judge").stamp])
    return reason


def _inputs(study: Study) -> set[Path] | None:
    """The files that its cells read, or None if that is not certain, as with a user's code.

    Paths are as the study file spells them, so that a link which is pointed elsewhere shows.
    """
    parts = study.components
    spelt = (study.path.parent / text for text in _texts(study.written))
    paths = {path for path in spelt if os.path.isfile(path)}  # noqa: PTH113 (any text may come)
    paths |= {data.path for part in parts for data in part.data}
    read = {Path(file).resolve() for part in parts for file in part.input_files}
    is_pinned = not any(part.unpinned for part in parts)
    return paths if is_pinned and read <= set(map(Path.resolve, paths)) else None


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)


def _study_files(layout: Layout) -> dict[str, Path]:
    paths = named_studies()
    with suppress(OverwinterError):
        records = sorted(recorded_studies(layout.store), key=lambda r: r.file.stat().st_mtime)
        paths |= {each.study.stem: each.study for each in records if each.study.is_file()}
    return paths


def _follows_from_its_comparisons(record: Mapping[str, Any]) -> bool:
    """Whether the outcomes agree. A fresh clone has no stamps, so no more can be checked."""
    gates = gate_outcomes(record["comparisons"])
    return (gates, verdict_of(gates)) == (record["gates"], record["verdict"])
