"""Read a question log."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from overwinter.arrays import frozen
from overwinter.errors import OverwinterError
from overwinter.logs.fields import identity, is_unset, labels_in, tidy
from overwinter.logs.opening import parsed
from overwinter.logs.options import LogOptions, option
from overwinter.logs.table import LONGEST_CELL, MOST_TEXTS, LogError, Table, counted
from overwinter.logs.tasks import clock_of
from overwinter.logs.times import TimeColumn
from overwinter.tables.questions import QuestionLog, QuestionOptions

_KINDS = {"note", "question"}


class _Cells(NamedTuple):
    text: str
    id: str
    evidence: str
    cue: str
    thread: str
    category: str
    answer: str


@dataclass(frozen=True, kw_only=True)
class _Options(LogOptions):
    """Options that read the kind column as if it were the family column."""

    named_by = "kind_column"
    given: QuestionOptions

    @property
    def other_columns(self) -> dict[str, str]:
        return {f"{name}_column": getattr(self.given, f"{name}_column") for name in _Cells._fields}

    @property
    def optional_columns(self) -> list[str]:
        usual = [n for n in _Cells._fields[1:] if self.other_columns[f"{n}_column"] == n]
        return usual if self.time_column else [*usual, "time"]

    @property
    def list_columns(self) -> list[str]:
        return [self.given.evidence_column]


@dataclass(frozen=True)
class _Guess:
    is_question_log: bool
    notes: tuple[str, ...] = ()


def read_questions(path: Path, options: QuestionOptions) -> QuestionLog:
    return parsed(path, _reading(options), _questions)


def is_question_log(path: Path, encoding: str | None, sheet: str | None) -> bool:
    """Any fault is left to the log's reader."""
    with suppress(OverwinterError):
        options = _reading(QuestionOptions(encoding=encoding, sheet=sheet))
        return parsed(path, options, _guess).is_question_log
    return False


def refuse_questions(path: Path, encoding: str | None, sheet: str | None) -> None:
    """Refuse a question log where a log of tasks is wanted."""
    if is_question_log(path, encoding, sheet):
        raise OverwinterError(
            f"{path}: its rows are notes and questions, and as tasks its questions would be stored "
            "with their answers. Replay it in a study with `world: {type: questions}`. If the "
            "rows are tasks after all, rename the column `kind`."
        )


def _reading(given: QuestionOptions) -> _Options:
    return _Options(
        given=given,
        family_column=given.kind_column,
        time_column=given.time_column,
        time_format=given.time_format,
        encoding=given.encoding,
        sheet=given.sheet,
        tasks_per_day=given.tasks_per_day,
    )


def _guess(table: Table, _: _Options) -> _Guess:
    """Tickets may be of the kind "question" too, but they have other kinds and no evidence."""
    kinds = set()
    for _place, written, _time, cells in table.rows:
        kinds.add(kind := identity(written))
        if kind == "question" and "note" in kinds and _ids_in(_Cells(*cells).evidence, None):
            return _Guess(is_question_log=True)
    return _Guess(is_question_log=kinds - {""} == _KINDS)


def _questions(table: Table, options: _Options) -> QuestionLog:
    rows: list[_Cells] = []
    is_question, replaces, evidence, unscored = [], [], [], []
    current: dict[str, int] = {}  # the row of each id's latest note
    times = TimeColumn(options.time_format)
    for place, kind, time, cells in table.rows:
        row, asks = _tidied(cells, place), _is_question(kind, place)
        needed = _ids_in(_Cells(*cells).evidence, options.given.evidence_separator)
        if needed and not asks:
            raise LogError("this note has evidence, which only a question can have.", place)
        if asks and not needed:
            unscored.append(place)
        evidence.append(tuple(sorted({_row_of(name, current, place) for name in needed})))
        replaces.append(None if asks else current.get(row.id))
        if row.id and not asks:
            current[row.id] = len(rows)
        rows.append(row)
        is_question.append(asks)
        times.add(time, place)
        if len(rows) > MOST_TEXTS:
            raise LogError(f"it has over {MOST_TEXTS:,} rows, the limit. Keep one stretch of it.")
    if not any(is_question):
        raise LogError("no row is a question." if rows else "it has no rows below the header.")

    clock = clock_of(table, options, times)
    spellings: dict[str, str] = {}
    return QuestionLog(
        is_question=tuple(is_question),
        texts=tuple(row.text for row in rows),
        ids=tuple(row.id for row in rows),
        replaces=tuple(replaces),
        evidence=tuple(evidence),
        cues=tuple(row.cue for row in rows),
        threads=tuple(row.thread for row in rows),
        categories=tuple(spellings.setdefault(identity(r.category), r.category) for r in rows),
        answers=tuple(row.answer for row in rows),
        day=clock.day,
        dates=frozen(clock.dates),
        has_times=clock.has_times,
        start=next(iter(clock.dates[~np.isnat(clock.dates)]), None),
        notes=(*table.notes, *_note_on_unscored(unscored, table.noun), *clock.notes),
    )


def _is_question(kind: str, place: int) -> bool:
    if identity(kind) not in _KINDS:
        found = f"is '{tidy(kind):.60}'" if tidy(kind) else "is missing"
        raise LogError(f"the kind {found}, and must be 'note' or 'question'.", place)
    return identity(kind) == "question"


def _tidied(cells: Sequence[str], place: int) -> _Cells:
    if max(map(len, cells)) > LONGEST_CELL:
        raise LogError(f"a cell has over {LONGEST_CELL:,} characters, the limit.", place)
    row = _Cells(*("" if is_unset(cell) else tidy(cell) for cell in cells))
    if not row.text:
        raise LogError("this row has no text.", place)
    return row


def _ids_in(cell: str, separator: str | None) -> list[str]:
    return [tidy(name) for name in labels_in(cell, separator) if tidy(name) and not is_unset(name)]


def _row_of(name: str, current: Mapping[str, int], place: int) -> int:
    if name in current:
        return current[name]
    hint = "The rows must be in the order in which they happened."
    for separator in ",;| ":
        if all(part.strip() in current for part in name.split(separator)):
            hint = f"If it is several, set {option('evidence_separator')} to '{separator}'."
    for other in current:
        # pandas writes 7 as 7.0 in a column that has gaps.
        if identity(other).removesuffix(".0") == identity(name).removesuffix(".0"):
            hint = f"Did you mean '{other:.60}'?"
    raise LogError(f"the evidence '{name:.60}' is the id of no earlier note. {hint}", place)


def _note_on_unscored(places: list[int], noun: str) -> Iterator[str]:
    if places:
        yield (
            f"{counted(len(places), 'question')} with no evidence will be asked, but not scored "
            f"(first at {noun} {places[0]})."
        )
