"""How Snakemake was called, and what it hands on to cluster jobs."""

import inspect
import traceback
from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from overwinter.errors import OverwinterError
from overwinter.pipeline.launch import default_profile

_LOCAL_EXECUTORS = (None, "local", "dryrun", "touch")
_CLUSTER_RETRIES = 2
_NEEDED = {"targets", "executor", "retries", "cores", "latency_wait", "nolock"}
_THROUGH_API = (
    "Snakemake was not started from its command line, so this plans the default studies, in jobs "
    "for one local core. For a cluster, set `job_seconds` and `job_size`."
)
_WITHOUT_PROFILE = (
    "Snakemake took another workflow profile than Overwinter's, so one failed cell may stop every "
    f"study. Add: --workflow-profile {default_profile()}"
)


@dataclass(frozen=True)
class Invocation:
    targets: Sequence[str] = ()
    on_cluster: bool = False
    retries: int = 0  # of a job that simulates cells
    with_conda: bool = False
    cores: int = 1
    latency_wait: float = 0
    notes: Sequence[str] = ()
    may_serve_steps: bool = False  # from a fork of this process: see `step_server`


class DueJob(NamedTuple):
    step: str
    name: str  # of a job that simulates or prepares cells
    output: Path  # for such a job, its receipt
    is_done: Callable[[], bool]


def read_invocation(workflow: Any) -> Invocation:
    """Find Snakemake's parsed arguments on the stack: a workflow is not told its targets.

    Parsing the command line again would miss profiles, or seek them in the wrong `--directory`.
    """
    with_conda = uses_conda(workflow)
    callers = [
        frame
        for frame, _ in traceback.walk_stack(inspect.currentframe())
        if frame.f_globals.get("__name__") == "snakemake.cli"
    ]
    if not callers:
        return Invocation(with_conda=with_conda, notes=[_THROUGH_API])
    values = (value for frame in callers for value in frame.f_locals.values())
    args = next((v for v in values if isinstance(v, Namespace) and vars(v).keys() >= _NEEDED), None)
    if args is None:
        raise OverwinterError(
            f"cannot tell from Snakemake {version('snakemake')} where jobs are to run. "
            "Install the release that this was tested with: pip install 'snakemake==9.27.*'"
        )
    on_cluster = args.executor not in _LOCAL_EXECUTORS
    return Invocation(
        targets=args.targets or (),
        on_cluster=on_cluster,
        retries=args.retries or (_CLUSTER_RETRIES if on_cluster else 0),
        with_conda=with_conda,
        cores=args.cores or 1,
        latency_wait=args.latency_wait,
        may_serve_steps=not (with_conda or getattr(args, "dryrun", False)),
        notes=[] if args.nolock else [_WITHOUT_PROFILE],  # our profile alone sets `nolock`
    )


def due_jobs(workflow: Any) -> list[DueJob]:
    """The jobs that Snakemake is about to run. A rule's name starts with that of its step."""
    return [
        DueJob(
            job.rule.name.partition("_")[0],
            job.wildcards.get("job", ""),
            Path(job.output[0]),
            partial(workflow.dag.finished, job),
        )
        for job in workflow.dag.needrun_jobs()
        if job.output
    ]


def uses_conda(workflow: Any) -> bool:
    return any(method.name == "CONDA" for method in workflow.deployment_settings.deployment_method)


def keep_config_from_nodes(workflow: Any) -> None:
    """A node needs no config, and Snakemake would quote it badly in a shell command."""
    workflow.config_settings.config_args = []
    workflow.config_settings.configfiles = []


def lift_rate_limit(workflow: Any) -> None:
    """Local jobs need no limit, and with one Snakemake polls more after each job that ends."""
    if scheduler := getattr(workflow, "scheduler", None):  # internal, and only a matter of speed
        scheduler.job_rate_limiter = None
