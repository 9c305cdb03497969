"""A log's free text, oldest first. It needs no answers or families."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from overwinter.arrays import Floats, Ints, frozen
from overwinter.logs.names import is_undecoded, is_unset, tidy
from overwinter.logs.opening import parsed
from overwinter.logs.options import LogOptions, TimeFormat, option
from overwinter.logs.reading import timing_of
from overwinter.logs.table import LogError, Table, check_size, counted
from overwinter.logs.times import TimeColumn

_LONGEST = 4000  # characters; an embedder reads less than this


@dataclass(frozen=True, kw_only=True)
class TextOptions(LogOptions):
    """Options that read the text column as if it were the family column."""

    named_by = "text_column"
    takes_lists = False
    also: tuple[tuple[str, str], ...] = ()  # more columns, as pairs of option and column name

    @property
    def other_columns(self) -> dict[str, str]:
        return dict(self.also)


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
    options = TextOptions(
        family_column=text_column,
        time_column=time_column,
        time_format=time_format,
        encoding=encoding,
        sheet=sheet,
        tasks_per_day=tasks_per_day,
        last=last,
        also=tuple(also.items()),
    )
    log = parsed(path, options, parse_texts)
    return replace(log, notes=tuple(f"{path.name}: {note}" for note in log.notes))


def parse_texts(table: Table, options: LogOptions, noun: str) -> Texts:
    texts, places, others, empty = [], [], [], []
    notes: list[str] = []
    times, has_times = TimeColumn(options.time_format), table.columns.time is not None
    for place, written, time, rest in table.rows:
        if is_unset(written) or not (text := tidy(written)[:_LONGEST]):
            empty.append(place)
            continue
        if not notes and is_undecoded(written):
            notes.append(not_unicode(f"{noun} {place}"))
        texts.append(text)
        places.append(place)
        others.append(rest)
        check_size(len(texts))
        if has_times:
            times.add(time, place)
    if not texts:
        raise LogError("no row has any text.")
    if empty:
        notes.append(
            f"left out {counted(len(empty), 'row')} with no text (first at {noun} {empty[0]})."
        )
    timing = timing_of(table, options, times, len(texts), noun)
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


def not_unicode(where: str) -> str:
    return (
        f"the text at {where} is not UTF-8, and was read as Windows-1252. "
        f"If that is wrong, set {option('encoding')}."
    )
