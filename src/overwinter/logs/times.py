"""A column of times, as whole microseconds, so that every spelling gives the same number."""

import re
from array import array
from collections import defaultdict
from datetime import UTC, date, datetime, time, timedelta

import numpy as np
from numpy.typing import NDArray

from overwinter.arrays import Ints
from overwinter.logs.dates import is_date, read_dates, read_zone, split_time
from overwinter.logs.fields import is_unset, may_be_unset, tidy
from overwinter.logs.options import option
from overwinter.logs.table import LogError

SECOND = 1_000_000
DAY = 86_400 * SECOND

_UNITS = {"days": DAY, "seconds": SECOND, "milliseconds": 1000}
_EPOCH, _MICROSECOND = datetime(1970, 1, 1, tzinfo=UTC), timedelta(microseconds=1)
_LONGEST = 100  # characters
_NUMBER = re.compile(r"[-+]?\d+([.,]\d*)?([eE][-+]?\d\d?)?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_COMPACT = re.compile(r"((?:19|20)\d\d[01]\d[0-3]\d)(\d{4}|\d{6})?")
_FIGURES = re.compile(r"\d\d? ?[-/.] ?\d\d? ?[-/.]")  # with the day or the month first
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
_LAST_DAY = date(9999, 1, 1)  # leaves room to add a time of day
_UNSET = int(_ZEROS[0])

Mask = NDArray[np.bool_]


class TimeColumn:
    """Collects each row's time. Local dates are read at the end, when all have been seen."""

    def __init__(self, time_format: str | None) -> None:
        self._format, self._unit = time_format, _UNITS.get(time_format or "")
        self._times, self.places = array("q"), array("i")
        # The rows of each local date and zone. Their times are since midnight, until it is read.
        self.local: defaultdict[tuple[str, str], array[int]] = defaultdict(lambda: array("i"))
        self.has_dates = self._unit is None  # the start of durations and plain numbers is unknown
        self._has_epochs = False

    def add(self, text: str, place: int) -> None:
        text = text.strip().lstrip("=").strip("\"' ")  # ="..." keeps a spreadsheet from changing it
        try:
            self._times.append(self._moment(text, place))
        except (ValueError, OverflowError):
            raise LogError(f"'{tidy(text):.60}' is not a possible time.", place) from None
        self.places.append(place)

    def _moment(self, text: str, place: int) -> int:
        if _NUMBER.fullmatch(text):
            return self._from_number(text, place)
        if (iso := from_iso(text)) is not None:
            return iso
        if _NO_TIME.fullmatch(text) or is_unset(text) or may_be_unset(text):
            return _UNSET
        if epoch := _DOT_NET.fullmatch(text):
            return 1000 * int(epoch[1])
        if duration := _DURATIONS[0].fullmatch(text) or _DURATIONS[1].fullmatch(text):
            self.has_dates = False
            days, hours, minutes, seconds = map(float, duration.groups("0"))
            return timedelta(days, seconds, minutes=minutes, hours=hours) // _MICROSECOND
        day, of_day, zone = split_time(tidy(text[:_LONGEST]))
        self.local[day, zone].append(len(self._times))
        return of_day // _MICROSECOND

    def _from_number(self, text: str, place: int) -> int:
        if self._unit and _THOUSANDS.fullmatch(text):
            raise LogError(
                f"the comma in the time '{text}' may mark thousands or decimals. Export the "
                "column with no thousands separator, and with a decimal point.",
                place,
            )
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
        if value >= 7e17:  # nanoseconds since 1992, above the ticks of Windows and .NET
            return int(value // 1000)
        raise LogError(
            f"the time '{text}' is no epoch time, so its unit is unknown. Set "
            f"{option('time_format')} to days, seconds or milliseconds. Export Windows ticks as "
            "ISO times.",
            place,
        )

    def read(self) -> tuple[Ints, Mask, list[str]]:
        """Return each row's time, then whether it is set, then any notes."""
        moments, notes = np.array(self._times), list[str]()
        days: dict[str, int] = {}
        zones: dict[str, int] = {}
        for (day, zone), rows in self.local.items():
            days.setdefault(day, self.places[rows[0]])
            zones.setdefault(zone, self.places[rows[0]])
        dates = read_dates(days, self._format) if days else {}
        shifts = {zone: read_zone(zone, zones, notes) for zone in zones}
        for (day, zone), rows in self.local.items():
            midnight = datetime.combine(min(dates[day], _LAST_DAY), time(), shifts[zone])
            # Within a zone, adding moves the hands of the clock, so summer time is allowed for.
            local = (midnight + self._times[row] * _MICROSECOND for row in rows)
            moments[rows] = [(each - _EPOCH) // _MICROSECOND for each in local]
        is_set = ~_placeholders(moments)
        self._check_not_half_converted(moments, is_set)
        if self._has_epochs and is_set.sum() > 2 and not (moments[is_set] % 10**10).any():
            notes.append(
                "its times have lost precision, as when a spreadsheet writes 1.70939E+12. Tasks "
                "within 3 hours of each other may keep the order of the file."
            )
        return moments, is_set, notes

    def _check_not_half_converted(self, moments: Ints, is_set: Mask) -> None:
        """A spreadsheet in another locale converts only the dates whose day could be a month."""
        is_converted, has_figures = is_set.copy(), False
        for (day, _), rows in self.local.items():
            is_converted[rows] = False
            has_figures |= bool(_FIGURES.match(day) and is_set[rows].any())
        dates = moments[is_converted].astype("M8[us]").astype("M8[D]")
        could_be_months = (dates - dates.astype("M8[M]")).astype(int).max(initial=0) < 12
        if has_figures and len(dates) and (self._unit or could_be_months):
            raise LogError(
                "a spreadsheet seems to have converted only some of the dates, as here, and may "
                "have swapped their day and month. Export the log again, and do not save it from "
                "a spreadsheet.",
                self.places[is_converted.argmax()],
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
        return bool(text.strip()) and all(is_date(day) for day, _ in column.local)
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
