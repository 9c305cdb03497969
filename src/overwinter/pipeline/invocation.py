"""What Snakemake was asked to do, from its settings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

_CLUSTER_RETRIES = 2
_FINISHING_RULES = {"finish_study", "gather_tables", "judge_study", "typeset_tables", "plot_figure"}
_KEEP_GOING = "One failed cell may stop every study. To let the others finish, add `--keep-going`."


@dataclass(frozen=True)
class Invocation:
    targets: Sequence[str] = ()
    runs_jobs: bool = True  # false for a dry run, `--dag`, `--report` and the like
    on_cluster: bool = False
    retries: int = 0  # of a job that simulates cells
    with_conda: bool = False
    cores: int = 1
    is_forced: bool = False  # to make tables and figures again
    notes: Sequence[str] = ()


def read_invocation(workflow: Any, is_module: bool) -> Invocation:
    """Call it while the DAG is built. Snakemake has few of these settings until then."""
    dag, execution = workflow.dag_settings, workflow.execution_settings
    runs_jobs = execution is not None and not (workflow.dryrun or workflow.touch)
    # A dry run hides its executor, but one for a cluster has a number of `--jobs`.
    on_cluster = workflow.non_local_exec or (workflow.dryrun and (workflow.nodes or 1) > 1)
    retries = execution.retries if execution else 0
    return Invocation(
        targets=() if is_module else list(dag.targets),  # or they are the other workflow's
        runs_jobs=runs_jobs,
        on_cluster=on_cluster,
        retries=retries or (_CLUSTER_RETRIES if on_cluster else 0),
        with_conda=uses_conda(workflow),
        cores=workflow.resource_settings.cores or 1,
        is_forced=dag.forceall or not _FINISHING_RULES.isdisjoint(dag.forcerun),
        notes=[_KEEP_GOING] if runs_jobs and not execution.keep_going else [],
    )


def uses_conda(workflow: Any) -> bool:
    return any(method.name == "CONDA" for method in workflow.deployment_settings.deployment_method)
