"""A log's rows as tasks: oldest first, with notes on whatever was left out or assumed."""

from collections import Counter
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from overwinter.arrays import Floats, Ints, frozen
from overwinter.logs.options import LogOptions, option
from overwinter.logs.table import LogError, Table, check_size, counted, listed
from overwinter.logs.times import DAY, TimeColumn

T = TypeVar("T")


class Timing(NamedTuple):
    day: Floats
    has_times: bool
    start: np.datetime64 | None
    notes: list[str]


class Clock(NamedTuple):
    day: Floats
    dates: NDArray[np.datetime64]
    has_times: bool
    notes: list[str]


class Tasks(Generic[T]):
    def __init__(self, table: Table, options: LogOptions) -> None:
        self._table, self._options = table, options
        self._times = TimeColumn(options.time_format)
        self._first: dict[str, int] = {}
        self.remarks: Counter[str] = Counter()
        self.added: list[T] = []

    def add(self, task: T, place: int, time: str) -> None:
        self.added.append(task)
        if self._table.columns.time is not None:
            self._times.add(time, place)

    def remark(self, note: str, place: int) -> None:
        """Count a row for a note, in which `{rows}` and `{first}` are filled in."""
        self.remarks[note] += 1
        self._first.setdefault(note, place)

    def in_order(self, needed: str) -> tuple[list[T], Timing]:
        """`needed` says what a row must have to be a task."""
        table, options, rows = self._table, self._options, len(self.added)
        if not rows:
            empty = "it has no rows below the header."
            raise LogError(f"no row has {needed}." if self.remarks else empty)
        check_size(rows)
        latest = slice(-(options.last or 0), None)
        if table.columns.time is None:
            order, start, notes = np.arange(rows)[latest], None, [_without_times(table, options)]
            day = np.arange(len(order)) / options.tasks_per_day
        else:
            (moments, is_set, notes), places = self._times.read(), np.asarray(self._times.places)
            if not is_set.any():
                raise _no_time(places[0])
            for place in np.unique(places[~is_set]):
                self.remark("left out {rows} whose time is not set {first}.", place)
            kept = np.flatnonzero(is_set)
            rows, order = len(kept), kept[_by_time(moments[kept], places[kept])][latest]
            day = (moments[order] - moments[order[0]]) / DAY
            start = np.datetime64(int(moments[order[0]]), "us") if self._times.has_dates else None
        notes[:0] = (
            note.format(rows=counted(count, "row"), first=f"(first at {table.noun} {first})")
            for (note, count), first in zip(self.remarks.items(), self._first.values(), strict=True)
        )
        if len(order) < rows:
            notes.append(f"kept the last {len(order):,} of its {rows:,} tasks.")
        timing = Timing(frozen(day), table.columns.time is not None, start, notes)
        return [self.added[row] for row in order.tolist()], timing


def _by_time(moments: Ints, places: Ints) -> Ints:
    """Sort the rows by time. Ties keep the file's order, read bottom up if it is newest first."""
    direction = np.sign(np.diff(moments)).sum() or moments[-1] - moments[0]
    # Reverse by row number, so that several tasks from one row keep their order.
    return np.lexsort((-places if direction < 0 else places, moments))


def clock_of(table: Table, options: LogOptions, times: TimeColumn) -> Clock:
    """The times of rows that keep the file's order. The clock waits at a row that has none."""
    moments, is_set, notes = times.read()
    dates = np.where(is_set & times.has_dates, moments.astype("M8[us]"), np.datetime64("NaT", "us"))
    if not is_set.any():
        if options.time_column:
            raise _no_time(times.places[0])
        day = np.arange(len(moments)) / options.tasks_per_day
        return Clock(frozen(day), dates, False, [_without_times(table, options)])
    first = moments[is_set][0]
    clock = np.maximum.accumulate(np.where(is_set, moments, first))
    if len(early := np.asarray(times.places)[is_set & (moments < clock)]):
        notes.append(
            f"the time goes back in {counted(len(early), 'row')} (first at {table.noun} "
            f"{early[0]}). The rows keep their order, and the clock waits."
        )
    return Clock(frozen((clock - first) / DAY), dates, True, notes)


def _no_time(place: int) -> LogError:
    return LogError(f"no row has a time. Name another column with {option('time_column')}.", place)


def _without_times(table: Table, options: LogOptions) -> str:
    header, family, time, taken = table.columns
    others = [name for name in header if name not in (family, time, *taken) and name.strip()]
    hint = f" If one of {listed(others)} holds times, name it with {option('time_column')}."
    return (
        "there is no `time` column, so the rows are taken as oldest first, at "
        f"{options.tasks_per_day:g} a day.{hint if others else ''}"
    )
