from dataclasses import dataclass
from pathlib import Path

from overwinter.tables.log_file import LogFile
from overwinter.tables.questions import JournalLog, QuestionLog
from overwinter.worlds.questions.schedules import OneQuestionLog


@dataclass(frozen=True)
class Journal(OneQuestionLog):
    """An agent's exported journal, call for call. `feedback` is the most that its reports tell."""

    def log_file(self, path: Path) -> LogFile[QuestionLog]:
        return LogFile(JournalLog, path, {})
