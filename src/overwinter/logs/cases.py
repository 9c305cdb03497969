"""Read a case log."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np

from overwinter.logs.families import FamilyColumn
from overwinter.logs.fields import identity, is_unset, labels_in, tidy
from overwinter.logs.opening import parsed
from overwinter.logs.options import LogOptions, TimeFormat, option
from overwinter.logs.questions import refuse_questions
from overwinter.logs.table import (
    LONGEST_CELL,
    MOST_TEXTS,
    LogError,
    MissingColumnError,
    Table,
    counted,
)
from overwinter.logs.times import TimeColumn, timing_of
from overwinter.tables.cases import CaseColumns, CaseLog


@dataclass(frozen=True, kw_only=True)
class _Options(LogOptions):
    """Options that read the answer column as if it were the family column."""

    named_by = "answer_column"
    path: Path
    columns: CaseColumns

    @property
    def other_columns(self) -> dict[str, str]:
        label = self.columns.label_column
        return {"text_column": self.columns.text_column} | (
            {"label_column": label} if label else {}
        )


def read_cases(
    path: Path,
    columns: CaseColumns,
    *,
    time_column: str | None = None,
    time_format: TimeFormat | None = None,
    tasks_per_day: float = LogOptions.tasks_per_day,
    last: int | None = None,
) -> CaseLog:
    options = _Options(
        path=path,
        columns=CaseColumns(**{name: getattr(columns, name) for name in vars(CaseColumns())}),
        family_column=columns.answer_column,
        encoding=columns.encoding,
        sheet=columns.sheet,
        time_column=time_column,
        time_format=time_format,
        tasks_per_day=tasks_per_day,
        last=last,
    )
    try:
        return parsed(path, options, _cases)
    except MissingColumnError:
        refuse_questions(path, options.encoding, options.sheet)
        raise


def _cases(table: Table, options: _Options) -> CaseLog:
    if "kind" in map(identity, table.columns.header):
        refuse_questions(options.path, options.encoding, options.sheet)
    _check_apart(table)
    answers, times = FamilyColumn(options.named_by), TimeColumn(options.time_format)
    texts, counts = [], []
    labels: list[str] = []
    lacking: Counter[str] = Counter()
    first: dict[str, int] = {}  # the first row that has each kind of problem
    for place, answer, time, (written, *label) in table.rows:
        if max(len(written), len(answer)) > LONGEST_CELL:
            raise LogError(f"a cell has over {LONGEST_CELL:,} characters, the limit.", place)
        text = "" if is_unset(written) else tidy(written)
        count = text and sum(map(answers.add, labels_in(answer, options.columns.answer_separator)))
        if not count:
            lacking[what := "answer" if text else "text"] += 1
            first.setdefault(what, place)
            continue
        texts.append(text)
        counts.append(int(count))
        labels += map(identity, label)
        if table.columns.time is not None:
            times.add(time, place)
        if len(texts) > MOST_TEXTS and not 0 < (options.last or 0) <= MOST_TEXTS:
            raise LogError(f"it has over {MOST_TEXTS:,} cases, the limit. Set {option('last')}.")
    if not texts:
        raise LogError(
            "no row has both a text and an answer."
            if lacking
            else "it has no rows below the header."
        )

    timing = timing_of(table, options, times, len(texts))
    order, ends = timing.order.tolist(), list(accumulate(counts, initial=0))
    numbers, names = answers.numbered(np.array([n for r in order for n in range(*ends[r : r + 2])]))
    flat, bounds = numbers.tolist(), pairwise(accumulate((counts[r] for r in order), initial=0))
    seen: dict[str, int] = {}
    return CaseLog(
        texts=tuple(texts[row] for row in order),
        answers=tuple(tuple(sorted(set(flat[start:end]))) for start, end in bounds),
        names=names,
        day=timing.day,
        labels=tuple(seen.setdefault(labels[r], len(seen)) for r in order) if labels else None,
        has_times=table.columns.time is not None,
        start=timing.start,
        notes=(*table.notes, *answers.notes(), *_notes(lacking, first, table.noun), *timing.notes),
    )


def _check_apart(table: Table) -> None:
    if (answer := table.columns.family) in table.columns.others:
        raise LogError(
            f"'{tidy(answer)}' is the answer, so it cannot also be the text or the label: "
            "a policy sees those beforehand."
        )


def _notes(lacking: Counter[str], first: dict[str, int], noun: str) -> Iterator[str]:
    for what, rows in lacking.items():
        yield f"left out {counted(rows, 'row')} with no {what} (first at {noun} {first[what]})."
