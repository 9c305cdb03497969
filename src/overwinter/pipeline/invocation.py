"""How Snakemake was called, and what it hands on to cluster jobs."""

import inspect
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

_LOCAL_EXECUTORS = (None, "local", "dryrun", "touch")
_CLUSTER_RETRIES = 2


@dataclass(frozen=True)
class Invocation:
    targets: Sequence[str] = ()
    on_cluster: bool = False
    retries: int = 0  # of a job that simulates cells
    with_conda: bool = False
    cores: int = 1


def read_invocation(workflow: Any) -> Invocation:
    """Snakemake tells a workflow neither its targets nor its executor, so this asks its caller.

    Parsing the command line again would miss profiles, or seek them in the wrong `--directory`.
    """
    with_conda = uses_conda(workflow)
    frame = inspect.currentframe()
    while frame := frame.f_back if frame else None:
        if frame.f_globals.get("__name__") != "snakemake.cli":
            continue
        args = frame.f_locals.get("args")
        if isinstance(args, Namespace):
            on_cluster = args.executor not in _LOCAL_EXECUTORS
            retries = args.retries or (_CLUSTER_RETRIES if on_cluster else 0)
            return Invocation(args.targets or (), on_cluster, retries, with_conda, args.cores or 1)
    return Invocation(with_conda=with_conda)


def uses_conda(workflow: Any) -> bool:
    return any(method.name == "CONDA" for method in workflow.deployment_settings.deployment_method)


def keep_config_from_nodes(workflow: Any) -> None:
    """A node needs none of it, and Snakemake would paste it into a shell command badly quoted."""
    workflow.config_settings.config_args = []
    workflow.config_settings.configfiles = []
