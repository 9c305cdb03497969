"""How large jobs are, how long a cell may take, and what a job asks of a scheduler."""

import math
from dataclasses import dataclass

from overwinter.pipeline.config import Config, Invocation
from overwinter.sweep.jobs import Job

_CLUSTER_JOB, _LOCAL_JOB = (300.0, 20_000), (60.0, 5000)  # the most seconds, and cells
_SHORTEST_JOB_SECONDS = 0.3  # about what it costs to start one
_LEAST_CELL_LIMIT = 120
_LIMIT_OVER_ESTIMATE = 100  # the estimate knows the world, but not the policy or the machine
_TIME_OVER_ESTIMATE = 4
_START_SECONDS = 180
_BASE_MB = 1000
_MB_A_SECOND = 150  # a `cycle` cell holds about 90 MB for each second of its estimate
_MOST_FIRST_MB = 8000


def job_sizes(config: Config, invocation: Invocation, total_seconds: float) -> tuple[float, int]:
    """A job's most seconds and cells: enough to outweigh Python's start, or a cluster's queue."""
    if invocation.on_cluster:
        seconds, cells = _CLUSTER_JOB
    else:
        # Equal jobs, in whole rounds of the cores, so that no core idles through a last job.
        longest, cells = _LOCAL_JOB
        rounds = max(math.ceil(total_seconds / (longest * invocation.cores)), 1)
        seconds = max(total_seconds / (rounds * invocation.cores), _SHORTEST_JOB_SECONDS)
    return config.job_seconds or seconds, config.job_size or cells


def cell_limit(config: Config, estimate: float) -> float:
    return config.cell_seconds or max(_LEAST_CELL_LIMIT, round(_LIMIT_OVER_ESTIMATE * estimate))


@dataclass(frozen=True)
class JobResources:
    """A job's size, and what it asks for at first. Each further attempt asks for double."""

    seconds: float = _START_SECONDS
    megabytes: float = _BASE_MB
    cells: int = 0
    estimate: float = 0  # the seconds of its cells

    @classmethod
    def of(cls, job: Job) -> "JobResources":
        estimates = [order.seconds for order in job.orders.values()]
        work = _TIME_OVER_ESTIMATE * sum(estimates)
        # Add the time to detect one hung cell, but no more than the job's whole work.
        hang = min(max(order.limit for order in job.orders.values()), max(work, _LEAST_CELL_LIMIT))
        memory = min(_BASE_MB + _MB_A_SECOND * max(estimates), _MOST_FIRST_MB)
        return cls(_START_SECONDS + work + hang, memory, len(estimates), sum(estimates))

    def minutes(self, attempt: int) -> int:
        return math.ceil(self.seconds / 60) << (attempt - 1)

    def mem_mb(self, attempt: int) -> int:
        return math.ceil(self.megabytes) << (attempt - 1)
