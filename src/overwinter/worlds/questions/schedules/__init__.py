"""Question logs. The generated schedules deal out a pool in their place."""

from pathlib import Path

from overwinter.tables.log_file import LogFile, options_of
from overwinter.tables.questions import QuestionLog, QuestionOptions


class OfQuestions(QuestionOptions):
    def log_file(self, path: Path) -> LogFile[QuestionLog]:
        return LogFile(QuestionLog, path, options_of(self, QuestionOptions))
