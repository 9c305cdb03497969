"""Work out how far a run has come, and how long the rest will take."""

import time
from collections.abc import Sequence

from overwinter.pipeline.invocation import DueJob, Invocation
from overwinter.pipeline.job_status import JobStatus, read_status, status_file
from overwinter.pipeline.plan import Plan
from overwinter.pipeline.progress_line import time_left

_STEP_SECONDS = {"plot": 0.7, "gather": 0.2, "judge": 0.2, "draw": 0.2, "publish": 0.3}
_PREPARING = {"fetch": "Downloading or building data", "embed": "Embedding texts"}
_PRIOR_SECONDS = 2  # until cells have taken about this long, their estimates are trusted
_LEAST_SHARE_LEFT = 0.1  # of a cell that is overdue


class Progress:
    def __init__(self, plan: Plan, jobs: Sequence[DueJob], invocation: Invocation) -> None:
        self._plan, self._jobs, self._invocation = plan, jobs, invocation
        self._simulations = [job for job in jobs if job.step == "simulate"]
        self._cells = sum(plan.jobs[job.name].cells for job in self._simulations)
        self._statuses: dict[str, JobStatus] = {}
        self._changed_at: dict[str, float] = {}
        self._ended: set[str] = set()
        for job in jobs:
            if job.step in ("simulate", "embed"):
                status_file(job.output).unlink(missing_ok=True)  # an earlier run's

    def text(self) -> str:
        self._read_statuses()
        due = [job for job in self._jobs if not job.is_done()]
        running = [job for job in due if job.step == "simulate" and job.name in self._statuses]
        if not running and (preparing := self._preparing(due)):
            return preparing
        left = time_left(self._seconds_left(due, running))
        done = sum(status.done for status in self._statuses.values())
        if done == self._cells:
            return f"Making tables and figures, {left}"
        if self._invocation.on_cluster and not running:
            left = "waiting for the cluster"
        return f"Simulated {done:,} of {self._cells:,} cells, {left}"

    def _read_statuses(self) -> None:
        for job in self._simulations:
            if job.name not in self._ended:
                if job.is_done():
                    self._ended.add(job.name)
                status = read_status(job.output)
                if status and status != self._statuses.get(job.name):
                    self._statuses[job.name], self._changed_at[job.name] = status, time.monotonic()

    def _preparing(self, due: Sequence[DueJob]) -> str | None:
        statuses = (read_status(job.output) for job in due if job.step == "embed")
        if status := next(filter(None, statuses), None):
            return status.activity
        steps = {job.step for job in due}
        return next((text for step, text in _PREPARING.items() if step in steps), None)

    def _seconds_left(self, due: Sequence[DueJob], running: Sequence[DueJob]) -> float:
        """The estimates of what remains, scaled by how the finished cells compared with theirs."""
        took = sum(status.seconds for status in self._statuses.values())
        expected = sum(status.estimate for status in self._statuses.values())
        slowness = (took + _PRIOR_SECONDS) / (expected + _PRIOR_SECONDS)
        by_job = [self._left_of(job, slowness) for job in due if job.step == "simulate"]
        cores = self._invocation.cores
        workers = max(len(running), 1) if self._invocation.on_cluster else cores
        simulating = max([sum(by_job) / workers, *by_job])
        after = sum(_STEP_SECONDS.get(job.step, 0) for job in due)
        return simulating + after / min(cores, max(len(self._plan.studies), 2))

    def _left_of(self, job: DueJob, slowness: float) -> float:
        whole, status = self._plan.jobs[job.name], self._statuses.get(job.name)
        if status is None:
            return slowness * whole.estimate
        left = slowness * max(whole.estimate - status.estimate, 0)
        # The present cell may take minutes, so count the time that it has had.
        a_cell = left / max(whole.cells - status.done, 1)
        waited = time.monotonic() - self._changed_at[job.name]
        return left - min(waited, (1 - _LEAST_SHARE_LEFT) * a_cell)
