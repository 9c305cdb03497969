"""What a run shows of itself: the plan, one line of progress, the findings, and why it failed."""

import atexit
import os
import threading
from typing import Any

from overwinter.pipeline import ending
from overwinter.pipeline.faults import why_full
from overwinter.pipeline.invocation import Invocation
from overwinter.pipeline.plan import Plan
from overwinter.pipeline.progress import Progress
from overwinter.pipeline.progress_line import RELAY, Relay, Terminal
from snakemake_logger_plugin_overwinter import is_brief

_SECONDS_BETWEEN_UPDATES = 0.5


class Console:
    def __init__(self, settings: Any) -> None:
        """`settings` are Snakemake's output settings."""
        relay = os.environ.pop(RELAY, None)
        self._out = Relay(int(relay)) if relay else Terminal()
        self._is_brief = is_brief(settings)
        is_silenced = any(each.name in ("ALL", "PROGRESS") for each in settings.quiet or ())
        self._shows_progress = bool(relay) or (self._is_brief and not is_silenced)
        self._stopping = threading.Event()
        self._ticker: threading.Thread | None = None

    def error(self, text: str) -> None:
        self._out.say("error", text)

    def start(self, plan: Plan, invocation: Invocation) -> None:
        for line in plan.describe(not self._is_brief or len(plan.studies) <= ending.MOST_IN_FULL):
            self._out.say("note", line)
        if not invocation.runs_jobs:
            return
        has_work = not plan.is_done()
        atexit.register(self._end, plan, has_work)
        if has_work and self._shows_progress:
            progress = Progress(plan, invocation)
            self._ticker = threading.Thread(target=self._tick, args=(progress,), daemon=True)
            self._ticker.start()
        elif not has_work and self._is_brief:
            self._out.say("result", "Nothing to be done.")

    def _tick(self, progress: Progress) -> None:
        while not self._stopping.wait(_SECONDS_BETWEEN_UPDATES):
            self._out.show_progress(progress.text())

    def _end(self, plan: Plan, had_work: bool) -> None:
        self._stopping.set()
        if self._ticker:
            self._ticker.join()
        self._out.stop_progress()
        for note in ending.notes(plan) if had_work else ():
            self._out.say("note", note)
        for line in ending.findings(plan):
            self._out.say("result", line)
        if plan.is_done():
            return
        reasons = why_full(plan.layout.results) or ending.failures(plan)
        for reason in reasons:
            self.error(reason)
        if reasons and (names := ending.unjudged(plan)):
            self._out.say("result", f"No verdict for: {', '.join(names)}.")
