"""What the terminal shows of a run: the plan, one line of progress, errors, and the findings.

Snakemake's own account of every job goes to its log file, and to the terminal only on request.
"""

import atexit
import logging
import os
import sys
import threading
from collections.abc import Sequence
from typing import Any

from overwinter.pipeline import ending
from overwinter.pipeline.invocation import DueJob, Invocation
from overwinter.pipeline.plan import Plan
from overwinter.pipeline.progress import Progress
from overwinter.pipeline.progress_line import RELAY, ProgressLine, RelayedLine

_SECONDS_BETWEEN_UPDATES = 0.5
_NOTHING_TO_DO = "Nothing to be done"
# Routine messages, by event and by first words. Any that is not listed here is shown.
_ROUTINE_EVENTS = {
    *("WORKFLOW_STARTED", "RESOURCES_INFO", "RUN_INFO", "PROGRESS"),
    *("JOB_INFO", "JOB_STARTED", "JOB_FINISHED"),
}
_ROUTINE_TEXTS = (
    *("Assuming unrestricted", "Building DAG", "Using shell", "Conda environments: ignored"),
    *("Select jobs", "Activating conda", "Elapsed time", "Processed "),
    *("Submitted job", "Job ", "SLURM run ID"),  # as in "Job 3 has been submitted"
)


class Console(logging.Handler):
    """It listens to Snakemake's logger, since no hook is called when there is nothing to do."""

    def __init__(self, workflow: Any, invocation: Invocation, plan: Plan) -> None:
        super().__init__()
        self._plan, self._invocation = plan, invocation
        asked = workflow.output_settings
        self._is_brief = not (
            asked.dryrun
            or asked.verbose
            or asked.printshellcmds
            or asked.debug_dag
            or asked.show_failed_logs
            or asked.log_handler_settings
        )
        is_relayed = bool(os.environ.pop(RELAY, ""))
        is_silenced = any(each.name in ("ALL", "PROGRESS") for each in asked.quiet or ())
        self._shows_progress = is_relayed or (self._is_brief and not is_silenced)
        self._line = RelayedLine() if is_relayed else ProgressLine()
        self._stopping, self._has_succeeded = threading.Event(), False
        self._ticker: threading.Thread | None = None
        logger = logging.getLogger("snakemake.logging")
        for handler in logger.handlers:
            if self._is_brief and handler.name == "DefaultStreamHandler":
                handler.addFilter(self._lets_through)
        logger.addHandler(self)
        by_study = not self._is_brief or len(plan.studies) <= ending.MOST_IN_FULL
        print(plan.describe(by_study), file=sys.stderr)

    def start(self, jobs: Sequence[DueJob]) -> None:
        if self._shows_progress:
            progress = Progress(self._plan, jobs, self._invocation)
            self._ticker = threading.Thread(target=self._tick, args=(progress,), daemon=True)
            self._ticker.start()
            atexit.register(self._stop)

    def succeed(self) -> None:
        self._stop()
        self._has_succeeded = True
        _say([*ending.notes(self._plan), *ending.findings(self._plan)])

    def fail(self) -> None:
        self._stop()
        _say([*ending.notes(self._plan), *ending.findings(self._plan)])
        self._plan.announce_failures()

    def emit(self, record: logging.LogRecord) -> None:
        if str(record.msg).startswith(_NOTHING_TO_DO):
            _say(ending.findings(self._plan))

    def _lets_through(self, record: logging.LogRecord) -> bool:
        event, text = getattr(getattr(record, "event", None), "name", None), str(record.msg)
        if record.levelno < logging.WARNING:
            is_routine = event in _ROUTINE_EVENTS or text.startswith(_ROUTINE_TEXTS)
            if is_routine or (self._has_succeeded and text.startswith("Complete log")):
                return False
        elif event == "JOB_ERROR" and not self._invocation.on_cluster:
            return False  # a list of the job's files. On a cluster it adds the scheduler's reason
        self._line.erase()
        return True

    def _tick(self, progress: Progress) -> None:
        while not self._stopping.wait(_SECONDS_BETWEEN_UPDATES):
            self._line.show(progress.text())

    def _stop(self) -> None:
        self._stopping.set()
        if self._ticker:
            self._ticker.join()
        self._line.erase()


def _say(lines: Sequence[str]) -> None:
    for line in lines:
        print(line, file=sys.stderr)
