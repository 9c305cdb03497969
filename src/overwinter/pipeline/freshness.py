"""Whether a stored verdict still holds for its study, its lock and its code as they are now."""

import json
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from overwinter.cache.lookup import Lookup
from overwinter.cache.studies import recorded_studies
from overwinter.errors import OverwinterError
from overwinter.layout import Layout, StudyFiles
from overwinter.pipeline.stamps import was_altered
from overwinter.study.gates import gate_outcomes, verdict_of
from overwinter.study.locked import plan_hash
from overwinter.study.named import named_studies
from overwinter.study.registration import registration_of, registration_status
from overwinter.study.study import Study, load_quietly
from overwinter.sweep.study_cells import cells_now

DAMAGED = "its files were edited or damaged"


def why_stale(study: Study, files: StudyFiles, store: Lookup | None = None) -> str | None:
    try:
        record = json.loads(files.verdict.read_bytes())
        judged = files.stamp("judge")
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
    paths = study_files(layout) if names else {}
    found: dict[str, str | None] = dict.fromkeys(names, "its study file is not here")
    for name in found.keys() & paths.keys():
        try:
            found[name] = why_stale(load_quietly(paths[name]), layout.of(name), store)
        except OverwinterError:
            found[name] = "its study no longer loads"
    return found


def study_files(layout: Layout) -> dict[str, Path]:
    """The files of the studies that this folder has or has run, by name."""
    paths = named_studies()
    with suppress(OverwinterError):
        records = sorted(recorded_studies(layout.store), key=lambda r: r.file.stat().st_mtime)
        paths |= {each.study.stem: each.study for each in records if each.study.is_file()}
    return paths


def _follows_from_its_comparisons(record: Mapping[str, Any]) -> bool:
    """Whether the outcomes agree. A fresh clone has no stamps, so no more can be checked."""
    gates = gate_outcomes(record["comparisons"])
    return (gates, verdict_of(gates)) == (record["gates"], record["verdict"])
