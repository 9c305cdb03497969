"""Question logs. The generated schedules deal out a pool in their place."""

from dataclasses import dataclass, field
from pathlib import Path

from overwinter.bounds import Count
from overwinter.tables.log_file import LogFile, options_of
from overwinter.tables.questions import QuestionLog, QuestionOptions
from overwinter.worlds.recorded import OneLog


class OfQuestions(QuestionOptions):
    def log_file(self, path: Path) -> LogFile[QuestionLog]:
        return LogFile(QuestionLog, path, options_of(self, QuestionOptions))


@dataclass(frozen=True)
class OneQuestionLog(OneLog[QuestionLog]):
    """Its start is always replayed, since any later question may need a note from there."""

    first: Count | None = field(default=None, kw_only=True)  # stop after so many rows
    last: Count | None = field(default=None, kw_only=True)  # score only so many of the latest

    def sample(self, seed: int) -> tuple[QuestionLog, range]:
        log, rows = super().sample(seed)
        return log, rows[: self.first][-(self.last or len(rows)) :]
