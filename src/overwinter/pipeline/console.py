"""What a run shows of itself: the plan, one line of progress, the findings, and why it failed."""

import atexit
import os
import threading
import time
from collections.abc import Iterable, Iterator
from typing import Any

from overwinter.pipeline.faults import why_full
from overwinter.pipeline.job_status import count_file, read_count
from overwinter.pipeline.plan import Plan, stored_verdict
from overwinter.pipeline.progress_line import RELAY, Kind, Relay, Terminal
from overwinter.report.answers import (
    blind_spot,
    one_line_answer,
    registration_notes,
    tally,
    verdict_word,
)
from overwinter.sweep.status import duration
from snakemake_logger_plugin_overwinter import is_brief

_SECONDS_BETWEEN_UPDATES = 0.5
_PREPARING = {"fetch": "Downloading or building data", "embed": "Embedding texts"}
MOST_IN_FULL = 5  # studies, beyond which each gets a shorter line


class Console:
    def __init__(self, settings: Any) -> None:
        """`settings` are Snakemake's output settings."""
        relay = os.environ.pop(RELAY, None)
        self._out = Relay(int(relay)) if relay else Terminal()
        self._is_brief = is_brief(settings)
        is_silenced = any(each.name in ("ALL", "PROGRESS") for each in settings.quiet or ())
        self._shows_progress = bool(relay) or (self._is_brief and not is_silenced)
        self._stopping = threading.Event()

    def say(self, kind: Kind, lines: Iterable[str]) -> None:
        for line in lines:
            self._out.say(kind, line)

    def error(self, text: str) -> None:
        self._out.say("error", text)

    def describe(self, plan: Plan) -> None:
        self.say("note", plan.describe(not self._is_brief or len(plan.studies) <= MOST_IN_FULL))

    def start(self, plan: Plan) -> None:
        has_work = not plan.is_done()
        atexit.register(self._end, plan, has_work)
        if has_work and self._shows_progress:
            ticker = threading.Thread(target=self._tick, args=(Progress(plan),), daemon=True)
            ticker.start()
            atexit.register(ticker.join)  # these run in reverse
            atexit.register(self._stopping.set)
        elif not has_work and self._is_brief:
            self._out.say("result", "Nothing to be done.")

    def _tick(self, progress: "Progress") -> None:
        while not self._stopping.wait(_SECONDS_BETWEEN_UPDATES):
            self._out.say("progress", progress.text())
        self._out.stop_progress()

    def _end(self, plan: Plan, had_work: bool) -> None:
        self.say("note", step_notes(plan) if had_work else ())
        self.say("result", findings(plan))
        if plan.is_done():
            return
        failures = {path.read_text(errors="replace") for path in plan.layout.logs.glob("*.error")}
        self.say("error", reasons := why_full(plan.layout.results) or sorted(failures))
        unjudged = [name for name, each in plan.studies.items() if not each.files.verdict.exists()]
        if reasons and unjudged:
            self._out.say("result", f"No verdict for: {', '.join(unjudged)}.")


class Progress:
    """How far a run has come, from its jobs' files. Jobs run in random order, so its pace holds."""

    def __init__(self, plan: Plan) -> None:
        self._jobs = {plan.layout.receipt(name): job for name, job in plan.jobs.items()}
        self._preparations = sorted(set().union(*plan.waits.values()))
        self._done = dict.fromkeys(self._jobs, 0)
        self._started = time.monotonic()
        for receipt in (*self._jobs, *self._preparations):
            count_file(receipt).unlink(missing_ok=True)  # an earlier run's

    def text(self) -> str:
        due = [receipt for receipt, job in self._jobs.items() if self._done[receipt] < job.cells]
        counts = {receipt: read_count(receipt) for receipt in due}
        self._done |= {receipt: done for receipt, (done, _) in counts.items()}
        done, cells = sum(self._done.values()), sum(job.cells for job in self._jobs.values())
        if done == cells:
            return "Making tables and figures"
        is_running = any(total for _, total in counts.values())
        if not (done or is_running):  # the time in a queue, or spent preparing, does not count
            self._started = time.monotonic()
        if not is_running and (preparing := self._preparing()):
            return preparing
        text = f"Simulated {done:,} of {cells:,} cells"
        spent = sum(job.estimate * self._done[r] / job.cells for r, job in self._jobs.items())
        left = sum(job.estimate for job in self._jobs.values()) - spent
        elapsed = time.monotonic() - self._started
        return f"{text}, {duration(elapsed * left / spent)} left" if spent else text

    def _preparing(self) -> str | None:
        due = [receipt for receipt in self._preparations if not receipt.exists()]
        for done, total in map(read_count, due):
            if total:
                return f"Embedded {done:,} of {total:,} new texts"
        return next(filter(None, (_PREPARING.get(receipt.parent.name) for receipt in due)), None)


def step_notes(plan: Plan) -> list[str]:
    """Notes and warnings that steps logged, but not what a policy printed in a simulation."""
    logs = sorted(log for log in plan.layout.logs.rglob("*.log") if log.stem not in plan.jobs)
    lines = (line for log in logs for line in log.read_text(errors="replace").splitlines())
    said = {f"Note: {note}" for note in plan.notes}
    new = (line for line in lines if line.startswith(("Note: ", "Warning: ")) and line not in said)
    return list(dict.fromkeys(new))


def findings(plan: Plan) -> Iterator[str]:
    """Only what is up to date, since the run began by deleting the rest."""
    judged = {name: s.files for name, s in plan.studies.items() if s.files.verdict.exists()}
    for name, files in judged.items():
        record = stored_verdict(files)
        status = "registered" if record["registered"] else "exploratory"
        answer = one_line_answer(files.verdict)
        if record["gates"]:
            is_one_of_many = len(judged) > MOST_IN_FULL
            answer = f"{tally(record)}." if is_one_of_many else f"{answer} {blind_spot(record)}"
        yield f"{name}: {verdict_word(record)} ({status}). {answer}"
        yield from (f"  {note}" for note in registration_notes(record))
    if plan.is_done():
        yield f"Report: {plan.layout.report}"
