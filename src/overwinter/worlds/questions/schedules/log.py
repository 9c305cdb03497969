from dataclasses import dataclass

from overwinter.worlds.questions.schedules import OfQuestions, OneQuestionLog


@dataclass(frozen=True)
class Log(OfQuestions, OneQuestionLog):
    """A question log in its real order, which is one sample. With `stretches`, seed n is scored on
    the nth of so many equal parts of its questions."""
