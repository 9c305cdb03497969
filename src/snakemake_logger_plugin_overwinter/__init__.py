"""`--logger overwinter`: Snakemake's messages, without its account of every job.

Every Snakemake in this environment imports the package, so it imports nothing of Overwinter.
"""

import logging
import sys
from contextlib import suppress
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent


def is_brief(settings: Any) -> bool:
    """Whether Snakemake's output settings choose this plugin, and ask for no detail."""
    detail = ("dryrun", "verbose", "printshellcmds", "debug_dag", "show_failed_logs")
    is_chosen = "overwinter" in settings.log_handler_settings
    return is_chosen and not any(getattr(settings, option) for option in detail)


class LogHandler(LogHandlerBase):
    writes_to_stream = True
    writes_to_file = has_filter = has_formatter = needs_rulegraph = False
    _has_started = False  # never, for a command such as `--report`, which runs no job

    def emit(self, record: logging.LogRecord) -> None:
        event = getattr(record, "event", None)
        self._has_started |= event == LogEvent.WORKFLOW_STARTED
        if is_brief(self.common_settings) and self._is_routine(record, event):
            return
        gap = "\n" if event == LogEvent.JOB_INFO else ""
        stream = sys.stdout if self.common_settings.dryrun else sys.stderr
        with suppress(OSError):  # a closed pipe or a full disk
            print(gap + self.format(record), file=stream, flush=True)

    def _is_routine(self, record: logging.LogRecord, event: LogEvent | None) -> bool:
        if event == LogEvent.JOB_ERROR:
            # It lists the job's files. Only on a cluster does it add a reason, the scheduler's.
            return "external_jobid" not in getattr(record, "aux", {})
        if record.levelno >= logging.WARNING or record.module == "conda":
            return False
        return self._has_started or record.funcName == "execute_workflow"
