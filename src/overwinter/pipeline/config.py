"""What a run was asked to do: the workflow's own settings, Snakemake's, and which studies."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, Field

from overwinter.errors import OverwinterError, unknown
from overwinter.layout import Layout
from overwinter.study.document import Misplaced
from overwinter.study.named import STUDIES_FOLDER, named_studies
from overwinter.study.validation import StrictModel, Texts, validate

_CLUSTER_RETRIES = 2
_FINISHING_RULES = {"finish_study", "gather_tables", "judge_study", "typeset_tables", "plot_figure"}
_KEEP_GOING = "One failed cell may stop every study. To let the others finish, add `--keep-going`."


class Config(StrictModel):
    model_config = ConfigDict(strict=False)  # values from the command line may come as text

    studies: Texts = []
    study_files: list[Path] = []  # set by `overwinter run`, in place of `studies`
    results_page: Path | None = None
    quick: bool = False
    quick_seeds: int = Field(default=3, ge=1, le=1000)
    job_seconds: float | None = Field(default=None, gt=0)  # if unset, each depends on the executor
    job_size: int | None = Field(default=None, ge=1)
    max_calls: int = Field(default=10_000, ge=0)  # to a real model; cached replies are free
    cell_seconds: float | None = Field(default=None, gt=0, le=1e8)  # if unset, from its estimate

    @property
    def layout(self) -> Layout:
        return Layout().quick() if self.quick else Layout()


def read_config(values: Mapping[str, Any]) -> Config:
    try:
        return validate(Config, dict(values))
    except Misplaced as error:
        key = ".".join(map(str, error.place))
        raise OverwinterError(f"config/config.yaml or --config: {key}: {error}") from None


def requested_studies(config: Config, targets: Sequence[str]) -> list[Path]:
    """A target is STUDY, draw_STUDY, or a file of a study. Any other means the default studies."""
    available = named_studies()
    given: dict[str, Path] = {}
    for path in config.study_files:
        for twin in (available.get(path.stem, path), given.setdefault(path.stem, path)):
            if twin.resolve() != path.resolve():
                raise OverwinterError(
                    f"{twin} and {path} would share one results folder. Rename one."
                )
    if given:
        return list(given.values())
    names = [] if targets else list(config.studies)
    for target in targets:
        name = Path(target).parent.name or target
        name = name if name in available else name.removeprefix("draw_")
        names += [name] if name in available else config.studies
    for name in names:
        if name not in available:
            raise OverwinterError(f"{STUDIES_FOLDER}: {unknown('study', name, available)}")
    return [available[name] for name in dict.fromkeys(names)]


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
