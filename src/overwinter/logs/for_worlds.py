"""The reader of each kind of table in `overwinter.tables`."""

from pathlib import Path
from typing import Any

from overwinter.logs.cases import read_cases
from overwinter.logs.families import read_log
from overwinter.logs.options import LogOptions
from overwinter.logs.questions import read_questions
from overwinter.logs.table import counted
from overwinter.logs.texts import read_texts
from overwinter.tables.cases import CaseColumns, CaseLog
from overwinter.tables.families import FamilyLog
from overwinter.tables.questions import QuestionLog, QuestionOptions
from overwinter.tables.texts import TextLog


def cases(path: Path, **options: Any) -> CaseLog:
    columns = CaseColumns(**{name: options.pop(name) for name in vars(CaseColumns())})
    return read_cases(path, columns, **options)


def families(path: Path, **options: Any) -> FamilyLog:
    return read_log(path, LogOptions(**options))


def questions(path: Path, **options: Any) -> QuestionLog:
    return read_questions(path, QuestionOptions(**options))


def texts(path: Path, **options: Any) -> TextLog:
    log = read_texts(path, **options)
    note = f"{path.name}: left out {counted(log.empty_rows, 'row')} with no text."
    return TextLog(log.texts, notes=(note,) if log.empty_rows else ())
