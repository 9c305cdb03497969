"""A question log: notes in free words, and the questions that need them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from overwinter.arrays import Floats
from overwinter.bounds import Positive
from overwinter.tables.log_file import LogTable, TimeFormat


@dataclass(frozen=True, eq=False, kw_only=True)
class QuestionLog(LogTable):
    """Notes and questions, in the order in which they happened.

    Each tuple and array has an entry for every row. A text that a row lacks is "".
    """

    reader = "overwinter.logs.for_worlds:questions"

    is_question: tuple[bool, ...]
    texts: tuple[str, ...]
    ids: tuple[str, ...]
    replaces: tuple[int | None, ...]  # the row of the latest earlier note with a note's id
    evidence: tuple[tuple[int, ...], ...]  # the rows of a question's notes, as they then were
    cues: tuple[str, ...]  # the text that a note is found by, if not its own
    threads: tuple[str, ...]
    categories: tuple[str, ...]
    answers: tuple[str, ...]
    day: Floats  # the clock, which starts at 0 and never goes back
    dates: NDArray[np.datetime64]  # in UTC, as written; NaT where a row has no date
    has_times: bool = False
    start: np.datetime64 | None = None  # the date of day 0, if the times are dates

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def note_rows(self) -> list[int]:
        return [row for row, is_question in enumerate(self.is_question) if not is_question]

    @property
    def task_rows(self) -> list[int]:
        """The rows that can be scored."""
        return [row for row, evidence in enumerate(self.evidence) if evidence]

    @property
    def question_rows(self) -> list[int]:
        return [row for row, is_question in enumerate(self.is_question) if is_question]


@dataclass(frozen=True, eq=False, kw_only=True)
class JournalLog(QuestionLog):
    """An agent's journal, which also has the further arguments and the result of each call."""

    reader = "overwinter.logs.journals:read_journal"

    calls: tuple[str, ...]  # JSON objects, with the fields that `overwinter.logs.journals` lists


@dataclass(frozen=True, kw_only=True)
class QuestionOptions:
    """Only the kind and the text are required, and any column that is given another name."""

    kind_column: str = "kind"
    text_column: str = "text"
    id_column: str = "id"
    evidence_column: str = "evidence"
    evidence_separator: str | None = None  # between several ids in one cell
    cue_column: str = "cue"
    thread_column: str = "thread"
    category_column: str = "category"
    answer_column: str = "answer"
    time_column: str | None = None  # by default `time`, if there is such a column
    time_format: TimeFormat | None = None
    encoding: str | None = None
    sheet: str | None = None
    tasks_per_day: Positive = 5  # rows a day, in a log that has no times
