from dataclasses import dataclass

from overwinter.tables.questions import QuestionLog
from overwinter.worlds.questions.schedules import OfQuestions
from overwinter.worlds.recorded import ManyLogs


@dataclass(frozen=True)
class Logs(OfQuestions, ManyLogs[QuestionLog]):
    """Many question logs, with the log as the unit: seed n replays the nth, counted from 0."""
