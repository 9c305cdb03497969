"""One run of the workflow, as its rules see it."""

import asyncio
import gc
import logging
import signal
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from typing import Any, NoReturn

from snakemake.io import IOFile

from overwinter.errors import OverwinterError, unknown
from overwinter.pipeline.config import Config, Invocation, read_config, read_invocation, uses_conda
from overwinter.pipeline.console import Console
from overwinter.pipeline.faults import exit_on_fault, record_parent_pid
from overwinter.pipeline.job_status import allow_latency
from overwinter.pipeline.plan import Plan, StudyPlan
from overwinter.pipeline.planner import make_plan
from overwinter.study.named import STUDIES_FOLDER, named_studies


class Run:
    """It uses none of Snakemake's hooks, such as `onstart`, since a module's are never called."""

    def __init__(self, workflow: Any, config: Mapping[str, Any], rules: Any) -> None:
        logging.raiseExceptions = False  # or a full disk gives a traceback for each line of the log
        gc.freeze()  # or Python searches all that Snakemake has imported for garbage, many times
        record_parent_pid()
        self._workflow, self._rules = workflow, rules
        self._is_module = not workflow.modifier.is_main_snakefile()
        self._console = Console(workflow.output_settings)
        self.with_conda = uses_conda(workflow)
        self.config = Config()
        self.study_names: list[str] = []
        # A cluster job reads the Snakefile again, perhaps after the config was edited. So it reads
        # no config and makes no plan: everything that it needs is in its job file.
        if workflow.is_main_process:
            with exit_on_fault(self._console.error):
                self.config = read_config(config)
                self.study_names = [p.stem for p in self.config.study_files] or [*named_studies()]
        self.layout = self.config.layout

    @cached_property
    def plan(self) -> Plan:
        """Made when a rule first needs it, since only then are the targets and executor known."""
        if not self._workflow.is_main_process:
            return Plan(self.layout)
        invocation = read_invocation(self._workflow, self._is_module)
        with _outside_the_event_loop(), exit_on_fault(self._console.error):
            plan = make_plan(self.config, invocation)
            self._console.describe(plan)  # first, so that a user with no server learns the cost
            if invocation.runs_jobs:
                self._console.say("note", [f"Note: {note}" for note in plan.begin()])
                self._adjust_snakemake(plan, invocation)
        self._workflow.iocache.clear()  # the plan wrote and deleted files
        if invocation.runs_jobs:
            self._console.start(plan)
        return plan

    def study(self, name: str) -> StudyPlan:
        if name not in self.plan.studies:
            self._exit(f"a rule needs the study '{name}'. Add it to the setting `studies`.")
        return self.plan.studies[name]

    def refuse(self, target: str) -> NoReturn:
        name = target.removeprefix("draw_")
        self._exit(f"{STUDIES_FOLDER}: {unknown('study', name, self.study_names)}")

    def _exit(self, message: str) -> NoReturn:
        with exit_on_fault(self._console.error):
            raise OverwinterError(message)

    def _adjust_snakemake(self, plan: Plan, invocation: Invocation) -> None:
        workflow = self._workflow
        allow_latency(workflow.execution_settings.latency_wait)
        self._rules.simulate_cells.rule.restart_times = invocation.retries
        # Or each rule that names the files of `finish_study` warns that they appeared unannounced.
        logging.getLogger("snakemake.logging").addFilter(lambda each: each.funcName != "prepare")
        if any(trigger.name == "INPUT" for trigger in workflow.rerun_triggers):
            # A finished study has lost its jobs' receipts as inputs, which is no reason to rerun.
            for study in plan.studies.values():
                workflow.persistence.cleanup_metadata(IOFile(study.finished))
        if not self._is_module:
            # A node needs no config, and Snakemake would quote it badly in a shell command.
            workflow.config_settings.config_args = workflow.config_settings.configfiles = []
            if not invocation.on_cluster:
                # With a limit, Snakemake polls more after each job, and idles for a second at last.
                workflow.scheduling_settings.max_jobs_per_timespan = None


@contextmanager
def _outside_the_event_loop() -> Iterator[None]:
    """Snakemake's loop would put off Ctrl-C, and make `asyncio.run` fail in a user's code."""
    with ExitStack() as undo:
        undo.callback(asyncio._set_running_loop, asyncio._get_running_loop())
        asyncio._set_running_loop(None)
        with suppress(ValueError):  # only the main thread has signals
            handler = signal.signal(signal.SIGINT, signal.default_int_handler)
            undo.callback(signal.signal, signal.SIGINT, handler)
        yield
