from dataclasses import dataclass

from overwinter.tables.cases import CaseLog
from overwinter.worlds.cases.schedules import OfCases
from overwinter.worlds.recorded import OneLog


@dataclass(frozen=True)
class Log(OfCases, OneLog[CaseLog]):
    """A case log in its real order, which is one sample. With `stretches`, seed n is scored on
    the nth of so many equal parts."""
