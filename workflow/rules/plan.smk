# Plan the run while the workflow is read: the rules depend on which cells are missing.

import re
import sys

from snakemake.cli import get_argument_parser

from overwinter.errors import exit_on_error
from overwinter.pipeline.config import read_config
from overwinter.pipeline.launch import step_command
from overwinter.pipeline.plan import Plan, layout_for, make_plan

with exit_on_error():
    CONFIG = read_config(config)
    if workflow.is_main_process:
        # Snakemake does not tell a workflow its targets, and only those are to be planned.
        PLAN = make_plan(CONFIG, get_argument_parser().parse_known_args()[0].targets)
        print(PLAN.describe(), file=sys.stderr)
    else:
        # A cluster job reads this again, perhaps after an edit. Its job file says all.
        PLAN = Plan(layout_for(CONFIG))

LAYOUT = PLAN.layout


wildcard_constraints:
    job="[0-9a-f]{16}",
    study="|".join(map(re.escape, PLAN.studies)) or "(?!)",


onstart:
    PLAN.clear_the_way()


onsuccess:
    PLAN.announce_verdicts()


onerror:
    PLAN.announce_failures()


def receipts_of(wildcards):
    return PLAN.studies[wildcards.study].receipts
