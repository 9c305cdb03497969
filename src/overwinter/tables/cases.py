"""A case log: for each task its text, and the answers that resolved it."""

from dataclasses import dataclass

import numpy as np

from overwinter.arrays import Floats
from overwinter.tables.log_file import LogTable


@dataclass(frozen=True, eq=False)
class CaseLog(LogTable):
    """The tasks of a case log, oldest first."""

    reader = "overwinter.logs.for_worlds:cases"

    texts: tuple[str, ...]
    answers: tuple[tuple[int, ...], ...]  # each task's, as indexes into `names`; any one is a hit
    names: tuple[str, ...]
    day: Floats
    labels: tuple[int, ...] | None = None  # from a column that the agent knew in advance
    has_times: bool = False
    start: np.datetime64 | None = None  # the date of day 0, if the times are dates

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def task_rows(self) -> range:
        """The rows that can be scored."""
        return range(len(self))

    def answer_text(self, task: int) -> str:
        return ", ".join(self.names[answer] for answer in self.answers[task])


@dataclass(frozen=True, kw_only=True)
class CaseColumns:
    """The options that say which columns to read, and how."""

    text_column: str = "text"
    answer_column: str = "answer"
    answer_separator: str | None = None  # between several answers in one cell
    label_column: str | None = None
    encoding: str | None = None
    sheet: str | None = None
