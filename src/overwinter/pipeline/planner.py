"""Work out what a run has to do, and write the files that tell each rule."""

import shutil
from collections import defaultdict
from itertools import product
from pathlib import Path

from overwinter.cache.folder_lock import lock_folder
from overwinter.cache.log_tables import remember
from overwinter.cache.outside import variables_of
from overwinter.cache.shards import set_aside
from overwinter.cache.studies import record_study
from overwinter.files import write_if_changed
from overwinter.layout import Layout, StudyFiles
from overwinter.pipeline import job_environment
from overwinter.pipeline.config import Config, Invocation, requested_studies
from overwinter.pipeline.freshness import other_verdicts
from overwinter.pipeline.plan import Plan, StudyPlan, stored_verdict
from overwinter.pipeline.preparation import (
    ModelNeeds,
    Preparations,
    Receipts,
    check_extra,
    prepare_conda,
)
from overwinter.pipeline.recheck import found_changes
from overwinter.pipeline.resources import JobResources, cell_limit, job_sizes
from overwinter.pipeline.settings import publish_settings, study_settings
from overwinter.plugins.loading import delete_stale_bytecode
from overwinter.study.grid import Point
from overwinter.study.registration import RegistrationStatus, registration_status
from overwinter.study.schema import FIRST_TUNING_SEED
from overwinter.study.study import Study, load_quietly, on_tuning_seeds
from overwinter.sweep.jobs import Order, pack
from overwinter.sweep.study_cells import CellsNow, cell_at, cells_now, read_store


def make_plan(config: Config, invocation: Invocation) -> Plan:
    """Nothing is written until every requested study has been found valid."""
    paths = requested_studies(config, invocation.targets)
    studies = _load(paths, config)
    lock_folder()
    job_environment.forget()
    delete_stale_bytecode()
    while found_changes(studies, config, invocation.cores):
        studies = _load(paths, config)
    registrations = [
        None if config.quick else registration_status(s, Layout().of(s.name)) for s in studies
    ]
    plan = Plan(config.layout, ModelNeeds(config.max_calls), on_cluster=invocation.on_cluster)
    plan.notes += invocation.notes
    store = read_store(plan.layout.store, set_aside)
    orders: dict[str, Order] = {}
    shutil.rmtree(plan.layout.tables, ignore_errors=True)
    preparations = Preparations(plan.layout)
    waits: dict[str, Receipts] = {}  # by cell
    for study, registration in zip(studies, registrations, strict=True):
        plan.notes += study.notes
        plan.variables.update(*map(variables_of, study.components))
        now = cells_now(study, store)
        for point, cells in _missing_cells(study, now).items():
            limit, receipts = cell_limit(config, point.seconds), preparations.of_point(study, point)
            for seed, name in cells:
                if point.model_use and name not in orders:
                    plan.models.count(study, *point.model_use)
                waiting = (*orders[name].studies, study.name) if name in orders else (study.name,)
                orders[name] = Order(cell_at(point, seed), point.seconds, limit, waiting)
                waits[name] = receipts
        for table in {table for component in study.components for table in component.tables}:
            remember(table)
        record_study(plan.layout.store, study.path, now.keys)
        planned = _plan_study(study, plan.layout.of(study.name), now, registration, invocation)
        plan.studies[study.name] = planned
        if planned.missing:
            planned.receipts = preparations.of_study(study)
    plan.waits, plan.downloads = dict(preparations.inputs), preparations.lines()
    _prepare_jobs(plan, config, invocation, orders, waits)
    if invocation.with_conda:
        prepare_conda(order.cell for order in orders.values())
    others = {} if config.quick else other_verdicts(plan.layout, plan.studies, store)
    publishing = publish_settings(config, studies, others)
    publishing.write(plan.layout.publish.settings)
    is_published = publishing.published(plan.layout).is_current()
    if not (is_published and all(study.finished.exists() for study in plan.studies.values())):
        plan.layout.publish.stamp.unlink(missing_ok=True)
    return plan


def _load(paths: list[Path], config: Config) -> list[Study]:
    studies = list(map(load_quietly, paths))
    for study in studies:
        check_extra(study)
    seeds = list(range(FIRST_TUNING_SEED, FIRST_TUNING_SEED + config.quick_seeds))
    return [on_tuning_seeds(study, seeds) for study in studies] if config.quick else studies


def _plan_study(
    study: Study,
    files: StudyFiles,
    now: CellsNow,
    registration: RegistrationStatus | None,
    invocation: Invocation,
) -> StudyPlan:
    settings = study_settings(study, now.keys, now.folders, registration)
    settings.write(files.settings)
    stale = settings.stale_outputs(files)
    cells, figures = len(set(now.names)), list(study.figures)
    planned = StudyPlan(files, figures, cells, now.missing, stale, registration)
    if now.missing or stored_verdict(files).get("cells") != now.hash:
        planned.stale = [*planned.outputs, *files.advice]
    elif invocation.is_forced:
        planned.stale = planned.outputs
    if planned.stale:
        planned.finished.unlink(missing_ok=True)
    return planned


def _missing_cells(study: Study, now: CellsNow) -> dict[Point, list[tuple[int, str]]]:
    """The seed and the name of each, by point."""
    missing = defaultdict(list)
    cells = zip(product(study.points, study.seeds), now.names, now.finished, strict=True)
    for (point, seed), name, is_finished in cells:
        if not is_finished:
            missing[point].append((seed, name))
    return missing


def _prepare_jobs(
    plan: Plan,
    config: Config,
    invocation: Invocation,
    orders: dict[str, Order],
    waits: dict[str, Receipts],
) -> None:
    """Cells that wait for different things are packed apart, so a failed download stops few."""
    seconds, size = job_sizes(config, invocation, sum(each.seconds for each in orders.values()))
    groups: dict[Receipts, dict[str, Order]] = defaultdict(dict)
    for key, order in orders.items():
        groups[waits[key]][key] = order
    jobs = (
        (job, receipts)
        for receipts, group in groups.items()
        for job in pack(group, job_seconds=seconds, job_size=size, retries=invocation.retries)
    )
    for job, receipts in jobs:
        name = job.name
        plan.jobs[name], plan.waits[name] = JobResources.of(job), receipts
        write_if_changed(plan.layout.job(name), job.text)
        plan.layout.receipt(name).unlink(missing_ok=True)  # its cells failed, or were lost since
        for study in plan.studies.values():
            if not study.missing.isdisjoint(job.orders):
                study.receipts.append(plan.layout.receipt(name))
