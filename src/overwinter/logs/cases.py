"""Read a case log."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from overwinter.logs.families import FamilyColumn, names_of
from overwinter.logs.fields import identity, is_unset, tidy
from overwinter.logs.opening import parsed
from overwinter.logs.options import LogOptions, option
from overwinter.logs.questions import refuse_questions
from overwinter.logs.table import LONGEST_CELL, MOST_TEXTS, LogError, MissingColumnError, Table
from overwinter.logs.tasks import Tasks
from overwinter.tables.cases import CaseColumns, CaseLog


@dataclass(frozen=True, kw_only=True)
class _Options(LogOptions):
    """Options that read the answer column as if it were the family column."""

    named_by = "answer_column"
    path: Path


def read_cases(path: Path, columns: CaseColumns, **of_times: Any) -> CaseLog:
    """`of_times` are `time_column`, `time_format`, `tasks_per_day` and `last`."""
    also = {"text_column": columns.text_column, "label_column": columns.label_column}
    options = _Options(
        path=path,
        family_column=columns.answer_column,
        family_separator=columns.answer_separator,
        also=tuple((setting, name) for setting, name in also.items() if name is not None),
        encoding=columns.encoding,
        sheet=columns.sheet,
        **of_times,
    )
    try:
        return parsed(path, options, _cases)
    except MissingColumnError:
        refuse_questions(path, options.encoding, options.sheet)
        raise


def _cases(table: Table, options: _Options) -> CaseLog:
    if "kind" in map(identity, table.columns.header):
        refuse_questions(options.path, options.encoding, options.sheet)
    if table.columns.family in table.columns.others:
        raise LogError(
            f"'{tidy(table.columns.family)}' is the answer, so it cannot also be the text or the "
            "label: a policy sees those beforehand."
        )
    column = FamilyColumn(options.named_by)
    tasks = Tasks[tuple[str, list[str], list[str]]](table, options)
    for place, answer, time, (written, *label) in table.rows:
        if max(len(written), len(answer)) > LONGEST_CELL:
            raise LogError(f"a cell has over {LONGEST_CELL:,} characters, the limit.", place)
        if is_unset(written) or not (text := tidy(written)):
            tasks.remark("left out {rows} with no text {first}.", place)
        elif names := names_of(answer, options.family_separator):
            tasks.add((text, [column.add(*name) for name in names], label), place, time)
        else:
            tasks.remark("left out {rows} with no answer {first}.", place)
        if len(tasks.added) > MOST_TEXTS and not 0 < (options.last or 0) <= MOST_TEXTS:
            raise LogError(f"it has over {MOST_TEXTS:,} cases, the limit. Set {option('last')}.")
    cases, timing = tasks.in_order("both a text and an answer")
    numbers, called = column.numbered(name for _, answers, _ in cases for name in answers)
    seen: dict[str, int] = {}
    labels = [seen.setdefault(identity(each), len(seen)) for *_, label in cases for each in label]
    return CaseLog(
        texts=tuple(text for text, _, _ in cases),
        answers=tuple(tuple(sorted(map(numbers.__getitem__, each))) for _, each, _ in cases),
        names=called,
        day=timing.day,
        labels=tuple(labels) or None,
        has_times=timing.has_times,
        start=timing.start,
        notes=(*table.notes, *column.notes(), *timing.notes),
    )
