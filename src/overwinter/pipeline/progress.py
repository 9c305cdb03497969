"""Work out how far a run has come, and how long the rest will take, from its jobs' files."""

import time
from collections.abc import Sequence

from overwinter.pipeline.config import Invocation
from overwinter.pipeline.job_status import JobStatus, read_status, status_file, time_left
from overwinter.pipeline.plan import Plan

_FINISH_SECONDS, _FIGURE_SECONDS = 1.5, 0.7
_PREPARING = {"fetch": "Downloading or building data", "embed": "Embedding texts"}
_PRIOR_SECONDS = 2  # until cells have taken about this long, their estimates are trusted
_LEAST_SHARE_LEFT = 0.1  # of a cell that is overdue


class Progress:
    def __init__(self, plan: Plan, invocation: Invocation) -> None:
        self._plan, self._invocation = plan, invocation
        self._due = {name: plan.layout.receipt(name) for name in plan.jobs}
        self._preparations = sorted(set().union(*plan.waits.values()))
        self._statuses: dict[str, JobStatus] = {}
        self._changed_at: dict[str, float] = {}
        for receipt in (*self._due.values(), *self._preparations):
            status_file(receipt).unlink(missing_ok=True)  # an earlier run's

    def text(self) -> str:
        self._read_statuses()
        running = [name for name in self._due if name in self._statuses]
        if not running and (preparing := self._preparing()):
            return preparing
        left = time_left(self._seconds_left(running))
        done = sum(status.done for status in self._statuses.values())
        cells = sum(job.cells for job in self._plan.jobs.values())
        if done == cells:
            return f"Making tables and figures, {left}"
        if self._invocation.on_cluster and not running:
            left = "waiting for the cluster"
        return f"Simulated {done:,} of {cells:,} cells, {left}"

    def _read_statuses(self) -> None:
        for name, receipt in list(self._due.items()):
            if receipt.exists():
                del self._due[name]
            status = read_status(receipt)
            if status and status != self._statuses.get(name):
                self._statuses[name], self._changed_at[name] = status, time.monotonic()

    def _preparing(self) -> str | None:
        due = [receipt for receipt in self._preparations if not receipt.exists()]
        if status := next(filter(None, map(read_status, due)), None):
            return status.activity
        steps = {receipt.parent.name for receipt in due}
        return next((text for step, text in _PREPARING.items() if step in steps), None)

    def _seconds_left(self, running: Sequence[str]) -> float:
        """The estimates of what remains, scaled by how the finished cells compared with theirs."""
        took = sum(status.seconds for status in self._statuses.values())
        expected = sum(status.estimate for status in self._statuses.values())
        slowness = (took + _PRIOR_SECONDS) / (expected + _PRIOR_SECONDS)
        by_job = [self._left_of(name, slowness) for name in self._due]
        cores = self._invocation.cores
        workers = max(len(running), 1) if self._invocation.on_cluster else cores
        finishing = [
            _FINISH_SECONDS + _FIGURE_SECONDS * len(study.figures)
            for study in self._plan.studies.values()
            if not study.finished.exists()
        ]
        return _spread(by_job, workers) + _spread(finishing, cores)

    def _left_of(self, job: str, slowness: float) -> float:
        whole, status = self._plan.jobs[job], self._statuses.get(job)
        if status is None:
            return slowness * whole.estimate
        left = slowness * max(whole.estimate - status.estimate, 0)
        # The present cell may take minutes, so count the time that it has had.
        a_cell = left / max(whole.cells - status.done, 1)
        waited = time.monotonic() - self._changed_at[job]
        return left - min(waited, (1 - _LEAST_SHARE_LEFT) * a_cell)


def _spread(seconds: Sequence[float], workers: int) -> float:
    return max([sum(seconds) / workers, *seconds])
