"""From a file to a stream of tasks, with notes on whatever was left out or assumed."""

from collections import Counter
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from overwinter.arrays import Floats, Ints, frozen
from overwinter.logs.clocks import DAY
from overwinter.logs.families import FamilyColumn
from overwinter.logs.fields import labels_in
from overwinter.logs.names import identity, is_unset
from overwinter.logs.opening import parsed
from overwinter.logs.options import LogOptions, option
from overwinter.logs.table import LogError, Table, check_size, counted, listed
from overwinter.logs.times import TimeColumn
from overwinter.tables.families import FamilyLog


class Timing(NamedTuple):
    order: Ints  # the rows that are kept, oldest first
    day: Floats
    start: np.datetime64 | None
    notes: list[str]


def read_log(path: Path, options: LogOptions) -> FamilyLog:
    reading = parsed(path, options, _events)
    return replace(reading, notes=tuple(f"{path.name}: {note}" for note in reading.notes))


def _events(table: Table, options: LogOptions, noun: str) -> FamilyLog:
    families, times = FamilyColumn(), TimeColumn(options.time_format)
    has_times = table.columns.time is not None
    rows: Counter[str] = Counter()
    first: dict[str, int] = {}  # the first row that has each kind of problem

    @lru_cache(100_000)
    def names_of(cell: str) -> list[str]:
        names = labels_in(cell, options.family_separator)
        by_identity = {identity(name): name for name in names if not is_unset(name)}
        return [name for key, name in by_identity.items() if key]

    for place, cell, time, _ in table.rows:
        names = names_of(cell)
        if len(names) != 1:
            rows[oddity := "several" if names else "none"] += 1
            first.setdefault(oddity, place)
            names = names[:1] if options.several_families == "first" else names
        for name in names:
            families.add(name)
            if has_times:
                times.add(time, place)
    check_size(len(families))
    if not families:
        raise LogError("no row has a family." if rows else "it has no rows below the header.")

    notes = [*table.notes, *families.notes()]
    for oddity, count in rows.items():
        notes.append(_tell(oddity, count, f"(first at {noun} {first[oddity]})", options))
    timing = timing_of(table, options, times, len(families), noun)
    family, called = families.numbered(timing.order)
    notes += timing.notes
    return FamilyLog(frozen(family), timing.day, called, has_times, timing.start, notes=(*notes,))


def _tell(oddity: str, count: int, where: str, options: LogOptions) -> str:
    rows = counted(count, "row")
    if oddity == "none":
        return f"left out {rows} with no family {where}."
    if options.several_families == "each":
        return f"made a task of each family in {rows} with several {where}."
    return (
        f"took only the first family of {rows} with several {where}. To make a task of each, "
        f"set {option('several_families')} to each."
    )


def timing_of(table: Table, options: LogOptions, times: TimeColumn, rows: int, noun: str) -> Timing:
    latest = slice(-(options.last or 0), None)
    if table.columns.time is not None:
        order, moments, notes = times.in_order(noun)
        rows, order, moments = len(order), order[latest], moments[latest]
        day, start = (moments - moments[0]) / DAY, times.as_datetime(moments[0])
    else:
        order = np.arange(rows)[latest]
        day, start = np.arange(len(order)) / options.tasks_per_day, None
        notes = [_without_times(table, options)]
    if len(order) < rows:
        notes.append(f"kept the last {len(order):,} of its {rows:,} tasks.")
    return Timing(order, frozen(day), start, notes)


def _without_times(table: Table, options: LogOptions) -> str:
    header, family, _, taken = table.columns
    others = [n for place, n in enumerate(header) if place not in (family, *taken) and n.strip()]
    hint = f" If one of {listed(others)} holds times, name it with {option('time_column')}."
    return (
        "there is no `time` column, so the rows are taken as oldest first, at "
        f"{options.tasks_per_day:g} a day.{hint if others else ''}"
    )
