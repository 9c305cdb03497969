"""Compare a study's stored results with what its code gives now."""

import json
import random
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

import pandas as pd

from overwinter.analysis.summary import as_csv, summarise
from overwinter.cache.shards import write_shard
from overwinter.datasets.fetching import fetch
from overwinter.errors import OverwinterError
from overwinter.layout import Layout, StudyFiles
from overwinter.measures import Result
from overwinter.models.recorded import recording, write_replies
from overwinter.pipeline.config import Config
from overwinter.pipeline.recheck import EMBEDDING_SECONDS, simulate_afresh, vectors_changed
from overwinter.pipeline.resources import cell_limit
from overwinter.pipeline.settings import StudySettings, study_settings
from overwinter.pipeline.steps.finish import judge
from overwinter.plugins.dependencies import Folders
from overwinter.plugins.loading import delete_stale_bytecode, describe_failure
from overwinter.report.answers import verdict_word
from overwinter.report.findings import Finding, read_finding
from overwinter.study.lock import read_lock
from overwinter.study.locked import plan_hash
from overwinter.study.registration import lock_path, registration_status
from overwinter.study.study import Study
from overwinter.sweep.cell import Cell, final_key
from overwinter.sweep.failures import LIMIT_OPTION
from overwinter.sweep.simulator import Simulator
from overwinter.sweep.study_cells import cells_of
from overwinter.sweep.tables import write_tables
from overwinter.verification.check import Check, by_row, compared_means, differences
from overwinter.verification.history import lock_came_first

SAMPLE = 24
_NOT_FIGURES = ("cells", "metrics", "question", "ran_on")
_VECTORS_IN_A_SAMPLE = 256


def verify(study: Study, count: int | None, cores: int, export: bool = False) -> Iterator[Check]:
    """`count` cells are simulated. By default a sample, or all if no runs table is here."""
    files = Layout().of(study.name)
    if not files.verdict.exists():
        raise OverwinterError(f"{study.name} has no verdict in {files.results}. Run it first.")
    if export and not study.models:
        raise OverwinterError(f"{study.path} asks no model, so it has no replies to export.")
    record = read_finding(files.verdict, [], files.runs).record
    if record["plan"] != plan_hash(study):
        yield Check("Plan", False, f"{study.path} has changed since its verdict.")
        return
    if json.dumps(record["grid"]) != json.dumps(study.axes):  # the plan's hash ignores order
        yield Check("Plan", False, "its grid was reordered. Run it again, which simulates nothing.")
        return
    try:
        yield from _figures(study, files, record, count, cores, export)
    except (ValueError, LookupError, FileNotFoundError) as error:
        yield Check("Tables", False, f"a file in {files.results} is damaged: {error!r:.200}")
    if lock := read_lock(lock_path(study)):
        yield lock_came_first(study, lock, files.verdict, record["registered"])
    else:
        yield Check("Lock first", None, "it has no lock, so its verdict is exploratory.")


def _figures(
    study: Study,
    files: StudyFiles,
    record: Mapping[str, Any],
    count: int | None,
    cores: int,
    export: bool,
) -> Iterator[Check]:
    cells, has_runs = cells_of(study), files.runs.exists() and files.curves.exists()
    count = len(cells) if export else count or (SAMPLE if has_runs else len(cells))
    rows = _rows(study, count, has_runs, None if files.summary.exists() else record)
    # An export replaces the file, which may lack the replies of a later run.
    exported = files.replies if files.replies.exists() and not export else None
    with recording(exported) as replies:
        results = simulate(study, [cells[row] for row in rows], cores)
    keys = [final_key(cell.key) for cell in cells]
    folders: list[Folders] = [()] * len(study.points)
    settings = study_settings(study, keys, folders, registration_status(study, files))
    name_of = settings.manifest.name_of
    fresh = {
        row: each for row, each in zip(rows, results, strict=True) if not isinstance(each, str)
    }
    faults = [f"{name_of(r)}: {e}" for r, e in zip(rows, results, strict=True) if r not in fresh]
    simulated = f"{len(rows):,} of {len(cells):,}, simulated afresh"
    if faults:
        checks = [Check.of("Cells", faults, "")]
    elif has_runs:
        faults = list(_against_runs(study, files, fresh, name_of))
        checks = [Check.of("Cells", faults, f"{simulated}, are as in {files.runs}.")]
        checks += _recomputed(settings, files, record, files)
    elif len(rows) < len(cells):
        source = files.summary if files.summary.exists() else files.verdict
        faults = list(_against_means(study, source, record, fresh))
        checks = [Check.of("Cells", faults, f"{simulated}, give the means of {source}.")]
        checks.append(Check("Verdict", None, "with no runs table here, this needs --all."))
    else:
        with tempfile.TemporaryDirectory(prefix="overwinter-") as folder:
            layout = Layout(Path(folder))
            write_shard(layout.store, {keys[row]: result for row, result in fresh.items()})
            write_tables(settings.manifest, folders, layout, made := layout.of(study.name))
            checks = [Check("Cells", True, f"{simulated}.")]
            checks += _recomputed(settings, files, record, made)
    yield from checks
    if export and all(check.agrees is not False for check in checks):
        write_replies(files.replies, replies)
        yield Check("Replies", True, f"wrote {len(replies):,} to {files.replies}. Commit it.")


def _rows(study: Study, count: int, has_runs: bool, verdict: Mapping[str, Any] | None) -> list[int]:
    """Without a runs table only means are stored, so a sample is of whole grid points.

    With no summary either, the `verdict` has the means of only the points that it compares.
    """
    seeds, policies = len(study.seeds), [point.at["policy"] for point in study.points]
    if has_runs:
        return sample([policy for policy in policies for _ in range(seeds)], count)
    points = list(range(len(policies)))
    if verdict and count < seeds * len(points):
        compared = [
            {axis: row[axis] for axis in study.axes} | {"policy": row[side]}
            for row in verdict["comparisons"]
            for side in ("policy", "versus")
        ]
        points = [n for n in points if study.points[n].at in compared] or points
    points = [points[n] for n in sample([policies[n] for n in points], -(-count // seeds))]
    return [point * seeds + seed for point in points for seed in range(seeds)]


def _against_runs(
    study: Study, files: StudyFiles, fresh: Mapping[int, Result], name_of: Callable[[int], str]
) -> Iterator[str]:
    keys, runs = [*study.axes, "seed"], pd.read_parquet(files.runs)
    stored = runs.set_index(keys).drop(columns="privilege").to_dict("index")
    curves = pd.read_parquet(files.curves)
    places: dict[Any, Any] = curves.groupby(keys).indices
    for row, result in fresh.items():
        point, seed = divmod(row, len(study.seeds))
        cell = (*study.points[point].at.values(), study.seeds[seed])
        yield from differences(stored[cell], result.metrics, name_of(row))
        then = {
            name: each[["x", "y", "n"]].to_dict("list")
            for name, each in curves.iloc[places.get(cell, [])].groupby("curve")
        }
        now = {name: curve._asdict() for name, curve in result.curves.items()}
        yield from differences(then, now, name_of(row))


def _against_means(
    study: Study, source: Path, record: Mapping[str, Any], fresh: Mapping[int, Result]
) -> Iterator[str]:
    runs = pd.DataFrame(
        study.points[row // len(study.seeds)].at | {"privilege": ""} | result.metrics
        for row, result in fresh.items()
    )
    metrics = list(dict.fromkeys(name for each in fresh.values() for name in each.metrics))
    runs[metrics] = runs[metrics].astype(float)
    now = by_row(as_csv(summarise(runs, list(study.axes), metrics), "%.10g"))
    is_summary = source.suffix == ".csv"
    stored = by_row(source.read_bytes().decode()) if is_summary else compared_means(record)
    both = {
        row: {key: stored[row][key] for key in stored[row].keys() & {"n", "mean", "se"}}
        for row in stored.keys() & now
    }
    yield from differences(both, now, source.name) if both else ["no row is in common"]


def _recomputed(
    settings: StudySettings, files: StudyFiles, record: Mapping[str, Any], source: StudyFiles
) -> list[Check]:
    """From the runs and curves of `source`."""
    runs = pd.read_parquet(source.runs)
    summary, tests, verdict = judge(settings, runs, source.curves)
    now = by_row(summary)
    # A clone lacks the largest summaries. There the lock's digests check all means, in the verdict.
    has_summary = source is files or files.summary.exists()
    stored = by_row(files.summary.read_bytes().decode()) if has_summary else now
    faults = list(differences(stored, now, files.summary.name))
    gated = {row["metric"] for row in verdict["comparisons"]}
    shown = gated | {figures["metric"] for figures in stored.values()}
    absent = (row for row in now if row not in stored and now[row]["metric"] in shown)
    faults += [f"{files.summary.name} lacks the row of {row}" for row in absent]
    if source is files and files.tests.exists():
        tables = (each.to_dict("records") for each in (pd.read_parquet(files.tests), tests))
        faults += differences(next(tables), next(tables), f"{files.tests.name}, row")
    if (
        source is files
        and files.runs_csv.exists()
        and files.runs_csv.read_bytes().decode() != as_csv(runs)
    ):
        faults.append(f"{files.runs_csv.name} is not what {files.runs.name} holds")
    claimed = {key: value for key, value in record.items() if key not in _NOT_FIGURES}
    claimed |= {"gates": sorted(record["gates"].items())}
    if "could_miss" not in record:
        del claimed["registration"]  # an early release wrote its details by other rules
    found = json.loads(json.dumps(verdict)) | {"gates": sorted(verdict["gates"].items())}
    words = f"{verdict_word(verdict)} ({'registered' if verdict['registered'] else 'exploratory'})"
    finding = Finding(verdict, [], [], None)
    caveats = "".join(f"\n{each}" for each in (finding.blind_spot, *finding.caveats))
    return [
        Check.of("Tables", faults, "recomputed, they are as stored.")
        if has_summary
        else Check("Tables", None, "none is stored here."),
        Check.of(
            "Verdict",
            list(differences(claimed, found, files.verdict.name)),
            f"{words}, with its {len(tests):,} comparisons as stored.{caveats}",
        ),
    ]


def sample(groups: Sequence[object], count: int) -> list[int]:
    """Indices into `groups`, from each group in turn. Unseeded, so a forger cannot predict them."""
    by_group: dict[object, list[int]] = {}
    for place in random.SystemRandom().sample(range(len(groups)), len(groups)):
        by_group.setdefault(groups[place], []).append(place)
    in_turn = chain.from_iterable(zip_longest(*by_group.values()))
    return sorted([place for place in in_turn if place is not None][:count])


def simulate(study: Study, cells: list[Cell], cores: int) -> list[Result | str]:
    """Each cell's result, or why it failed."""
    for data in study.absent_data:
        fetch(data)
    delete_stale_bytecode()
    is_whole = len(cells) == len(study.points) * len(study.seeds)
    vectors_changed(study, study.points, None if is_whole else _VECTORS_IN_A_SAMPLE)
    if study.models:  # here, where their replies are recorded
        return _in_this_process(cells)
    limit = cell_limit(Config(), max(p.seconds for p in study.points)) + EMBEDDING_SECONDS
    # `verify` cannot raise the limit, so point to `replay`, which has none.
    return [
        each.replace(LIMIT_OPTION, "overwinter replay") if isinstance(each, str) else each
        for each in simulate_afresh(cells, cell_seconds=limit, cores=cores)
    ]


def _in_this_process(cells: list[Cell]) -> list[Result | str]:
    simulator = Simulator()
    results: list[Result | str] = []
    for cell in cells:
        try:
            results.append(simulator(cell))
        except OverwinterError:
            raise  # no server, or no such reply: the other cells would only say it again
        except Exception as error:
            results.append(describe_failure(error))
    return results
