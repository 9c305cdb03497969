from dataclasses import dataclass

from overwinter.tables.cases import CaseLog
from overwinter.worlds.cases.schedules import OfCases
from overwinter.worlds.recorded import ManyLogs


@dataclass(frozen=True)
class Logs(OfCases, ManyLogs[CaseLog]):
    """Many case logs, with the log as the unit: seed n replays the nth, counted from 0."""
