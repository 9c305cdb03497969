# Plan the run while the workflow is read: the rules depend on which cells are missing.

import atexit
import logging
import re

# First, since it notes the time at which Overwinter's code was loaded.
from overwinter.pipeline.step_server import StepServer
from overwinter.pipeline.config import Config, read_config
from overwinter.pipeline.console import Console
from overwinter.pipeline.faults import announce_if_full, exit_on_fault, own_the_steps
from overwinter.pipeline.invocation import due_jobs, keep_config_from_nodes
from overwinter.pipeline.invocation import lift_rate_limit, read_invocation
from overwinter.pipeline.launch import step_command
from overwinter.layout import Layout
from overwinter.pipeline.plan import Plan
from overwinter.pipeline.planner import make_plan
from overwinter.pipeline.receipts import allow_latency
from overwinter.pipeline.resources import Request

logging.raiseExceptions = False  # or a full disk gives a traceback for every line of the log
own_the_steps()
with exit_on_fault():
    INVOCATION = read_invocation(workflow)
allow_latency(INVOCATION.latency_wait)

if workflow.is_main_process:
    SERVER = StepServer()
    if INVOCATION.may_serve_steps:
        SERVER.start()
    with exit_on_fault():
        CONFIG = read_config(config)
        PLAN = make_plan(CONFIG, INVOCATION)
    CONSOLE = Console(workflow, INVOCATION, PLAN)
    keep_config_from_nodes(workflow)
else:
    # A cluster job reads this file again, perhaps after the config was edited, so it makes no
    # plan. Everything that it needs is in its job file.
    CONFIG, PLAN = Config(), Plan(Layout())

LAYOUT = PLAN.layout
# A node reads no config, so a wildcard in the job's path tells it whether the run is quick.
ANY = Layout(results=Path("{results}"))


wildcard_constraints:
    figure="[^/]+",
    job="[0-9a-f]{16}",
    results=f"{Layout().results}|{Layout().quick().results}",
    study="|".join(map(re.escape, PLAN.studies)) or "(?!)",


onstart:
    with exit_on_fault():
        PLAN.clear_the_way()
        jobs = due_jobs(workflow)
        SERVER.offer({job.step for job in jobs})
        CONSOLE.start(jobs)
    if not INVOCATION.on_cluster:
        lift_rate_limit(workflow)
    # Not in `onerror`, which Snakemake skips when it cannot write its own records.
    atexit.register(announce_if_full, LAYOUT.results)


onsuccess:
    atexit.unregister(announce_if_full)
    CONSOLE.succeed()


onerror:
    CONSOLE.fail()


def command(step, layout=LAYOUT):
    return step_command(step, layout, INVOCATION.with_conda)


def receipts_of(wildcards):
    return PLAN.studies[wildcards.study].receipts


def verdict_if_shown(wildcards):
    study = PLAN.studies[wildcards.study]
    return [study.files.tests, study.files.verdict] if study.figures.get(wildcards.figure) else []


def prepared_for(wildcards):
    return sorted(PLAN.waits.get(wildcards.job, ()))


def threads_to_embed(wildcards):
    """One on a cluster, where a small job starts sooner."""
    return 1 if INVOCATION.on_cluster or not workflow.is_main_process else workflow.cores


def minutes_for(wildcards, attempt):
    return PLAN.jobs.get(wildcards.job, Request()).minutes(attempt)


def memory_for(wildcards, attempt):
    return PLAN.jobs.get(wildcards.job, Request()).mem_mb(attempt)
