"""A log's free text, oldest first. It needs no answers or families."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from overwinter.arrays import Floats, Ints, frozen
from overwinter.logs.fields import is_unset, tidy
from overwinter.logs.opening import parsed
from overwinter.logs.options import LogOptions, TimeFormat
from overwinter.logs.table import LogError, Table, check_size, counted
from overwinter.logs.times import TimeColumn, timing_of

_LONGEST = 4000  # characters; an embedder reads less than this


@dataclass(frozen=True, kw_only=True)
class _Options(LogOptions):
    """Options that read the text column as if it were the family column."""

    named_by = "text_column"
    also: tuple[tuple[str, str], ...] = ()  # more columns, as pairs of option and column name

    @property
    def other_columns(self) -> dict[str, str]:
        return dict(self.also)

    @property
    def list_columns(self) -> list[str]:
        return []


@dataclass(frozen=True, eq=False)
class Texts:
    texts: tuple[str, ...]
    day: Floats
    places: Ints  # each task's line, row, record or run in its file
    others: dict[str, tuple[str, ...]]  # the cells of any more columns, by their setting
    has_times: bool
    start: np.datetime64 | None  # the date of day 0, if the times are dates
    notes: tuple[str, ...]
    empty_rows: int

    def __len__(self) -> int:
        return len(self.texts)


def read_texts(
    path: Path,
    *,
    text_column: str = "text",
    time_column: str | None = None,
    time_format: TimeFormat | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    tasks_per_day: float = LogOptions.tasks_per_day,
    last: int | None = None,
    **also: str,
) -> Texts:
    """Read the texts of any log or folder of runs.

    `also` asks for more columns, as in `answer_column="tools"`. A missing column raises
    `MissingColumnError`.
    """
    options = _Options(
        family_column=text_column,
        time_column=time_column,
        time_format=time_format,
        encoding=encoding,
        sheet=sheet,
        tasks_per_day=tasks_per_day,
        last=last,
        also=tuple(also.items()),
    )
    return parsed(path, options, _texts)


def _texts(table: Table, options: LogOptions) -> Texts:
    texts, places, others, empty = [], [], [], []
    notes: list[str] = []
    times, has_times = TimeColumn(options.time_format), table.columns.time is not None
    for place, written, time, rest in table.rows:
        if is_unset(written) or not (text := tidy(written)[:_LONGEST]):
            empty.append(place)
            continue
        texts.append(text)
        places.append(place)
        others.append(rest)
        check_size(len(texts))
        if has_times:
            times.add(time, place)
    if not texts:
        raise LogError("no row has any text.")
    if empty:
        rows = counted(len(empty), "row")
        notes.append(f"left out {rows} with no text (first at {table.noun} {empty[0]}).")
    timing = timing_of(table, options, times, len(texts))
    order = timing.order.tolist()
    return Texts(
        texts=tuple(texts[row] for row in order),
        day=timing.day,
        places=frozen(np.array(places)[order]),
        others={
            setting: tuple(others[row][column] for row in order)
            for column, setting in enumerate(options.other_columns)
        },
        has_times=has_times,
        start=timing.start,
        notes=(*table.notes, *notes, *timing.notes),
        empty_rows=len(empty),
    )
