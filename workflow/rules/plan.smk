# The jobs depend on which cells are missing, so the rules take their inputs from a plan.

import re

from overwinter.layout import Layout
from overwinter.pipeline.launch import step_command
from overwinter.pipeline.resources import JobResources
from overwinter.pipeline.run import Run

RUN = Run(workflow, config, rules)
LAYOUT = RUN.layout
# A node reads no config, so a wildcard in the job's path tells it whether the run is quick.
ANY = Layout(results=Path("{results}"))


wildcard_constraints:
    figure="[^/]+",
    job="[0-9a-f]{16}",
    results=f"{Layout().results}|{Layout().quick().results}",
    study="|".join(map(re.escape, RUN.study_names)) or "(?!)",


def command(step):
    """Snakemake imports pandas to record a parameter, unless it is a function of `input`."""

    def words(wildcards, input):
        results = wildcards.get("results")
        return step_command(step, Layout(Path(results)) if results else LAYOUT, RUN.with_conda)

    return words


def study_outputs(wildcards):
    return [path for study in RUN.plan.studies.values() for path in study.outputs]


def all_outputs(wildcards):
    return [*study_outputs(wildcards), LAYOUT.report, LAYOUT.publish.stamp]


def receipts_of(wildcards):
    return RUN.study(wildcards.study).receipts


def prepared_for(wildcards):
    return sorted(RUN.plan.waits.get(wildcards.job, ()))


def threads_to_embed(wildcards):
    """One on a cluster, where a small job starts sooner."""
    return workflow.cores if workflow.is_main_process and workflow.local_exec else 1


def minutes_for(wildcards, attempt):
    return RUN.plan.jobs.get(wildcards.job, JobResources()).minutes(attempt)


def memory_for(wildcards, attempt):
    return RUN.plan.jobs.get(wildcards.job, JobResources()).mem_mb(attempt)


def last_part(wildcards, input):
    """How far `finish_study` goes, so that `--until` spares the work on figures."""
    until = set(workflow.dag_settings.until)
    if until == {"gather_tables"}:
        return "gather"
    return "judge" if until and until <= {"gather_tables", "judge_study"} else "draw"
