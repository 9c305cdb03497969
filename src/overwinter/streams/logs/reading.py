"""From a file to a stream of tasks, with notes on whatever was left out or assumed."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from overwinter.arrays import frozen
from overwinter.streams.logs.families import FamilyColumn
from overwinter.streams.logs.opening import parsed
from overwinter.streams.logs.options import LogOptions, option
from overwinter.streams.logs.table import LogError, Table, check_size, listed
from overwinter.streams.logs.times import DAY, TimeColumn, in_order_of_time
from overwinter.streams.stream import Stream


@dataclass(frozen=True, eq=False)
class Reading:
    stream: Stream
    has_times: bool
    start: np.datetime64 | None  # of day 0, if the times are dates
    notes: tuple[str, ...]


def read_log(path: Path, options: LogOptions) -> Reading:
    reading = parsed(path, options, _events)
    return replace(reading, notes=tuple(f"{path.name}: {note}" for note in reading.notes))


def _events(table: Table, options: LogOptions, noun: str) -> Reading:
    families, times = FamilyColumn(), TimeColumn(options.time_format)
    has_times = table.columns.time is not None
    nameless, first_nameless = 0, 0
    for place, name, time in table.rows:
        if not families.add(name):
            nameless += 1
            first_nameless = first_nameless or place
        elif has_times:
            times.add(time, place)
    check_size(len(families))
    if not families:
        raise LogError("no row has a family." if nameless else "it has no rows below the header.")

    notes = list(families.notes())
    if nameless:
        notes.append(
            f"left out {nameless:,} row{'s' * (nameless > 1)} with no family "
            f"(first at {noun} {first_nameless})."
        )
    latest = slice(-(options.last or 0), None)
    if has_times:
        moments = times.microseconds()
        order = in_order_of_time(moments)[latest]
        day = (moments[order] - moments[order[0]]) / DAY
        start = times.as_datetime(moments[order[0]])
    else:
        order = np.arange(len(families))[latest]
        day, start = np.arange(len(order)) / options.tasks_per_day, None
        notes.append(_without_times(table, options))
    if len(order) < len(families):
        notes.append(f"kept the last {len(order):,} of its {len(families):,} tasks.")
    family, names = families.numbered(order)
    return Reading(Stream(frozen(family), frozen(day), names), has_times, start, tuple(notes))


def _without_times(table: Table, options: LogOptions) -> str:
    header, family, _ = table.columns
    others = [name for place, name in enumerate(header) if place != family and name.strip()]
    hint = f" If one of {listed(others)} holds times, name it with {option('time_column')}."
    return (
        "there is no `time` column, so the rows are taken as oldest first, at "
        f"{options.tasks_per_day:g} a day.{hint if others else ''}"
    )
