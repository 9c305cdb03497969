"""A column of times, as whole microseconds, so that every spelling gives the same number."""

import re
from array import array
from collections import defaultdict
from datetime import UTC, datetime, time, timedelta
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from overwinter.arrays import Floats, Ints, frozen
from overwinter.logs.dates import can_be_swapped, is_date, read_dates, read_zones, split_time
from overwinter.logs.fields import is_unset, may_be_unset, tidy
from overwinter.logs.options import LogOptions, option
from overwinter.logs.table import LogError, Table, counted, listed

SECOND = 1_000_000
DAY = 86_400 * SECOND

_UNITS = {"days": DAY, "seconds": SECOND, "milliseconds": 1000}
_EPOCH, _MICROSECOND = datetime(1970, 1, 1, tzinfo=UTC), timedelta(microseconds=1)
_LONGEST = 100  # characters
_NUMBER = re.compile(r"[-+]?\d+([.,]\d*)?([eE][-+]?\d\d?)?")
_COMPACT = re.compile(r"((?:19|20)\d\d[01]\d[0-3]\d)(\d{4}|\d{6})?")
_DOT_NET = re.compile(r"/Date\((\d+)(?:[-+]\d{4})?\)/")
_DURATIONS = (  # days, hours, minutes and seconds, as ISO 8601 and as pandas write them
    re.compile(r"P(?=.)(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(-?[\d.]+)S)?)?"),
    re.compile(r"(\d+) days?(?:,? (\d\d?):(\d\d):([\d.]+))?"),
)
_NO_TIME = re.compile(r"|-?infinity|(0000-00-00|00[./]00[./]0000|1/0/1900|00[./]01[./]1900).*")
_NO_EPOCH = re.compile(r"0|0\.0+|-1|-62135596800[\d.]*|253402[23]\d{5}(?:\d{3})*")  # years 1, 9999
# The zero dates of Go, Windows, SQL Server, spreadsheets and Unix, which they write for "not set".
_ZEROS = np.array(
    ["0001-01-01", "1601-01-01", "1753-01-01", "1899-12-30", "1900-01-01", "1970-01-01"],
    "datetime64[us]",
).astype(np.int64)
_NEVER = np.datetime64("2099-12-30", "us").astype(np.int64)  # and any later date, like 9999-12-31
_UNSET = int(_ZEROS[0])

Mask = NDArray[np.bool_]


class Timing(NamedTuple):
    order: Ints  # the rows that are kept, oldest first
    day: Floats
    start: np.datetime64 | None
    notes: list[str]


class Clock(NamedTuple):
    day: Floats
    dates: NDArray[np.datetime64]
    has_times: bool
    notes: list[str]


class TimeColumn:
    """Collects each row's time. Local dates are read at the end, when all have been seen."""

    def __init__(self, time_format: str | None) -> None:
        self._format = time_format
        self._unit = _UNITS.get(time_format or "")
        self._times, self._places = array("q"), array("i")
        # The rows of each local date and zone. Their times are since midnight, until it is read.
        self._local: defaultdict[tuple[str, str], array[int]] = defaultdict(lambda: array("i"))
        self._is_elapsed = self._unit is not None
        self._has_epochs = False

    @property
    def local_dates(self) -> list[str]:
        return [day for day, _ in self._local]

    def add(self, text: str, place: int) -> None:
        text = text.strip().lstrip("=").strip("\"' ")  # ="..." keeps a spreadsheet from changing it
        try:
            moment = self._absolute(text, place)
            if moment is None:
                day, of_day, zone = split_time(tidy(text[:_LONGEST]))
                self._local[day, zone].append(len(self._times))
                moment = of_day // _MICROSECOND
            self._times.append(moment)
        except (ValueError, OverflowError):
            raise LogError(f"'{tidy(text):.60}' is not a possible time.", place) from None
        self._places.append(place)

    @property
    def places(self) -> Ints:
        return np.asarray(self._places)

    @property
    def has_dates(self) -> bool:
        """False for durations and plain numbers, whose start is unknown."""
        return not self._is_elapsed

    def read(self) -> tuple[Ints, Mask, list[str]]:
        """Return each row's time, then whether it is set, then any notes."""
        notes: list[str] = []
        moments = self._moments(notes)
        is_set = ~_placeholders(moments)
        self._check_not_half_converted(moments, is_set)
        if self._has_epochs:
            _check_epochs(moments[is_set], notes)
        return moments, is_set, notes

    def in_order(self, noun: str) -> tuple[Ints, Ints, list[str]]:
        """Return the rows that have a time, oldest first, then their times, then any notes."""
        (moments, is_set, notes), places = self.read(), self.places
        if not is_set.any():
            raise _no_time(places[0])
        if lacking := len(np.unique(places[~is_set])):
            notes.append(
                f"left out {counted(lacking, 'row')} whose time is not set "
                f"(first at {noun} {places[~is_set][0]})."
            )
        rows = np.flatnonzero(is_set)
        rows = rows[_in_order_of_time(moments[rows], places[rows])]
        return rows, moments[rows], notes

    def _absolute(self, text: str, place: int) -> int | None:
        """Read a time that does not depend on the rest of its column."""
        if _NUMBER.fullmatch(text):
            return self._from_number(text, place)
        if (iso := from_iso(text)) is not None:
            return iso
        if _NO_TIME.fullmatch(text) or is_unset(text) or may_be_unset(text):
            return _UNSET
        if epoch := _DOT_NET.fullmatch(text):
            return 1000 * int(epoch[1])
        if duration := _DURATIONS[0].fullmatch(text) or _DURATIONS[1].fullmatch(text):
            self._is_elapsed = True
            days, hours, minutes, seconds = map(float, duration.groups("0"))
            return timedelta(days, seconds, minutes=minutes, hours=hours) // _MICROSECOND
        return None

    def _from_number(self, text: str, place: int) -> int:
        value = int(text) if text.isdecimal() else float(text.replace(",", "."))
        if self._unit:
            return round(value * self._unit)
        if _NO_EPOCH.fullmatch(text):
            return _UNSET
        compact = _COMPACT.fullmatch(text)
        if compact and (iso := from_iso(f"{compact[1]}T{compact[2] or '00'}")) is not None:
            return iso
        self._has_epochs = True
        # For dates from 1973 to 5138, the size of an epoch time shows its unit.
        for unit, lowest in ((SECOND, 1e8), (1000, 1e11), (1, 1e14)):
            if lowest <= value < 1000 * lowest:
                return round(value * unit)
        if value >= 1e17:
            return int(value // 1000)
        raise LogError(
            f"the time '{text}' is too small for an epoch time, so its unit is unknown. "
            f"Set {option('time_format')} to days, seconds or milliseconds.",
            place,
        )

    def _moments(self, notes: list[str]) -> Ints:
        moments = np.array(self._times)
        first_dates: dict[str, int] = {}
        first_zones: dict[str, int] = {}
        for (day, zone), rows in self._local.items():
            first_dates.setdefault(day, self._places[rows[0]])
            first_zones.setdefault(zone, self._places[rows[0]])
        dates = read_dates(first_dates, self._format) if first_dates else {}
        zones = read_zones(first_zones, notes)
        for (day, zone), rows in self._local.items():
            midnight = datetime.combine(dates[day], time(), zones[zone])
            # Within a zone, adding moves the hands of the clock, so summer time is allowed for.
            local = (midnight + min(self._times[row], DAY - 1) * _MICROSECOND for row in rows)
            shifts = [(each.utcoffset() or timedelta()) // _MICROSECOND for each in local]
            moments[rows] += (dates[day] - _EPOCH.date()).days * DAY - np.array(shifts)
        return moments

    def _check_not_half_converted(self, moments: Ints, is_set: Mask) -> None:
        """A spreadsheet in another locale converts only the dates whose day could be a month."""
        is_converted, has_figures = is_set.copy(), False
        for (day, _), rows in self._local.items():
            is_converted[rows] = False
            has_figures |= can_be_swapped(day) and bool(is_set[rows].any())
        if not (has_figures and is_converted.any()):
            return
        dates = moments[is_converted].astype("datetime64[us]").astype("datetime64[D]")
        if self._unit or (dates - dates.astype("datetime64[M]")).astype(int).max() < 12:
            raise LogError(
                "a spreadsheet seems to have converted only some of the dates, as here, and may "
                "have swapped their day and month. Export the log again, and do not save it from "
                "a spreadsheet.",
                self._places[is_converted.argmax()],
            )


def timing_of(table: Table, options: LogOptions, times: TimeColumn, rows: int) -> Timing:
    latest = slice(-(options.last or 0), None)
    if table.columns.time is not None:
        order, moments, notes = times.in_order(table.noun)
        rows, order, moments = len(order), order[latest], moments[latest]
        day = (moments - moments[0]) / DAY
        start = np.datetime64(int(moments[0]), "us") if times.has_dates else None
    else:
        order = np.arange(rows)[latest]
        day, start = np.arange(len(order)) / options.tasks_per_day, None
        notes = [_without_times(table, options)]
    if len(order) < rows:
        notes.append(f"kept the last {len(order):,} of its {rows:,} tasks.")
    return Timing(order, frozen(day), start, notes)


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
    if len(early := times.places[is_set & (moments < clock)]):
        notes.append(
            f"the time goes back in {counted(len(early), 'row')} (first at {table.noun} "
            f"{early[0]}). The rows keep their order, and the clock waits."
        )
    return Clock(frozen((clock - first) / DAY), dates, True, notes)


def _no_time(place: int) -> LogError:
    return LogError(f"no row has a time. Name another column with {option('time_column')}.", place)


def _without_times(table: Table, options: LogOptions) -> str:
    header, family, time, taken, _ = table.columns
    used = (family, time, *taken)
    others = [name for place, name in enumerate(header) if place not in used and name.strip()]
    hint = f" If one of {listed(others)} holds times, name it with {option('time_column')}."
    return (
        "there is no `time` column, so the rows are taken as oldest first, at "
        f"{options.tasks_per_day:g} a day.{hint if others else ''}"
    )


def from_iso(text: str) -> int | None:
    """Parse an ISO time, or return None. With no zone it is UTC, whatever the machine's zone."""
    if text[13:14] == "." and text[4:5] == "-":  # Python would take 15.05 for 15:00:00.05
        return None
    try:
        moment = datetime.fromisoformat(text.upper())
    except ValueError:
        return None
    return ((moment if moment.tzinfo else moment.replace(tzinfo=UTC)) - _EPOCH) // _MICROSECOND


def is_time(text: str) -> bool:
    try:
        column = TimeColumn(None)
        column.add(text, 0)
        return bool(text.strip()) and all(map(is_date, column.local_dates))
    except LogError:
        return False


def _placeholders(moments: Ints) -> Mask:
    """Mark the zero dates that are ten years from all real times. A log may start in 1970."""
    suspect = moments >= _NEVER
    for zero in _ZEROS:
        suspect |= np.abs(moments - zero) <= DAY  # a zone may have shifted it
    if suspect.all():
        return np.asarray(moments <= _UNSET + DAY)
    real, far = moments[~suspect], 3650 * DAY
    return np.asarray(suspect & ((moments < real.min() - far) | (moments > real.max() + far)))


def _check_epochs(moments: Ints, notes: list[str]) -> None:
    # Read as nanoseconds, Windows' and .NET's ticks from 2000 to 2040 fall in these few months.
    for first, last in ((1.25e14, 1.39e14), (6.30e14, 6.44e14)):
        if first < moments.min() and moments.max() < last:
            raise LogError("its times seem to be Windows ticks. Export them as ISO times.")
    if len(moments) > 2 and not (moments % (10_000 * SECOND)).any():
        notes.append(
            "its times have lost precision, as when a spreadsheet writes 1.70939E+12. Tasks "
            "within 3 hours of each other may keep the order of the file."
        )


def _in_order_of_time(moments: Ints, places: Ints) -> Ints:
    """Sort the rows by time. Ties keep the file's order, read bottom up if it is newest first."""
    direction = np.sign(np.diff(moments)).sum() or moments[-1] - moments[0]
    # Reverse by row number, so that several tasks from one row keep their order.
    rows = np.argsort(-places, kind="stable") if direction < 0 else np.arange(len(moments))
    return rows[np.argsort(moments[rows], kind="stable")]
