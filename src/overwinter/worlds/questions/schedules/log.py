from dataclasses import dataclass

from overwinter.tables.questions import QuestionLog
from overwinter.worlds.questions.schedules import OfQuestions
from overwinter.worlds.recorded import OneLog


@dataclass(frozen=True)
class Log(OfQuestions, OneLog[QuestionLog]):
    """A question log in its real order, which is one sample. With `stretches`, seed n is scored on
    the nth of so many equal parts of its questions."""
