"""How large jobs are, how long a cell may take, and what a job asks of a scheduler."""

import math
from dataclasses import dataclass

from overwinter.pipeline.config import Config
from overwinter.sweep.jobs import Job

_LEAST_CELL_LIMIT = 120
_LIMIT_OVER_ESTIMATE = 100  # the estimate knows the world, but not the policy or the machine
_TIME_OVER_ESTIMATE = 4
_START_SECONDS = 180
_BASE_MB = 1000
_MB_A_SECOND = 150  # a `cycle` cell holds about 90 MB for each second of its estimate
_MOST_FIRST_MB = 8000


def job_sizes(config: Config, on_cluster: bool) -> tuple[float, int]:
    """Seconds and cells: enough to pay for Python's start, or on a cluster for the queue."""
    seconds, cells = (300, 20_000) if on_cluster else (8, 1000)
    return config.job_seconds or seconds, config.job_size or cells


def cell_limit(config: Config, estimate: float) -> float:
    return config.cell_seconds or max(_LEAST_CELL_LIMIT, round(_LIMIT_OVER_ESTIMATE * estimate))


@dataclass(frozen=True)
class Request:
    """What a job asks for at first. Each further attempt doubles it."""

    seconds: float = _START_SECONDS
    megabytes: float = _BASE_MB

    @classmethod
    def of(cls, job: Job) -> "Request":
        estimates = [order.seconds for order in job.orders.values()]
        work = _TIME_OVER_ESTIMATE * sum(estimates)
        # Time to catch a hang, unless that would take longer than all the work.
        hang = min(max(order.limit for order in job.orders.values()), max(work, _LEAST_CELL_LIMIT))
        memory = min(_BASE_MB + _MB_A_SECOND * max(estimates), _MOST_FIRST_MB)
        return cls(_START_SECONDS + work + hang, memory)

    def minutes(self, attempt: int) -> int:
        return math.ceil(self.seconds / 60) << (attempt - 1)

    def mem_mb(self, attempt: int) -> int:
        return math.ceil(self.megabytes) << (attempt - 1)
