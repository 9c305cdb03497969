"""A column of times, as whole microseconds, so that every spelling gives the same number."""

import re
from array import array
from datetime import date, timedelta

import numpy as np

from overwinter.arrays import Ints
from overwinter.logs import mending, zones
from overwinter.logs.clocks import DAY, SECOND, split_time
from overwinter.logs.dates import check_date, is_in_figures, read_dates
from overwinter.logs.iso import MICROSECOND, from_duration, from_iso
from overwinter.logs.names import is_unset, may_be_unset, tidy
from overwinter.logs.options import option
from overwinter.logs.table import LogError, counted

_UNITS = {"days": DAY, "seconds": SECOND, "milliseconds": 1000}
_NUMBER = re.compile(r"[-+]?\d+([.,]\d*)?([eE][-+]?\d\d?)?")
_COMPACT = re.compile(r"((?:19|20)\d\d[01]\d[0-3]\d)(\d{4}|\d{6})?")
_NO_TIME = re.compile(r"|-?infinity|0000-00-00.*|00[./]00[./]0000.*|1/0/1900.*|00[./]01[./]1900.*")
# Also the years 1 and 9999, in any unit.
_NO_EPOCH = re.compile(r"0|0\.0+|-1|-62135596800[\d.]*|253402[23]\d{5}(?:\d{3})*")
_DOT_NET = re.compile(r"/Date\((\d+)(?:[-+]\d{4})?\)/")
_PLAINLY_LOCAL = re.compile(r"(?!00|1/0/)\d\d?[-/.].{1,60}")  # the usual case skips the rarer ones
_LONGEST = 100  # characters
_WHOLE, _UNSET = 0, -1  # markers that stand in for a local date's number


class TimeColumn:
    """Collects each row's time. Local dates are parsed at the end, when all have been seen."""

    def __init__(self, time_format: str | None) -> None:
        self._format = time_format
        self._unit = _UNITS.get(time_format or "")
        self._times = array("q")  # a whole time, or the time since a local date's midnight
        self._dates = array("i")  # a local date's number from 1, or _WHOLE or _UNSET
        self._places = array("i")
        self._date_numbers: dict[tuple[str, str], int] = {}  # by date and zone
        self._date_places: dict[str, int] = {}
        self._is_elapsed = self._unit is not None
        self._has_epochs = self._has_exponents = self._has_nanoseconds = self._has_days = False

    def add(self, text: str, place: int) -> None:
        text = text.strip()
        try:
            time, number = self._read(text, place)
            self._times.append(time)
        except (ValueError, OverflowError):
            raise LogError(f"'{tidy(text):.60}' is not a possible time.", place) from None
        self._dates.append(number)
        self._places.append(place)

    def in_order(self, noun: str) -> tuple[Ints, Ints, list[str]]:
        """Return the rows that have a time, oldest first, then their times, then any notes."""
        notes: list[str] = []
        numbers, places = np.asarray(self._dates), np.asarray(self._places)
        moments, is_set = self._moments(numbers, notes), numbers != _UNSET
        is_set[is_set] = ~mending.placeholders(moments[is_set])
        if not is_set.any():
            raise LogError(
                f"no row has a time. Name another column with {option('time_column')}.", places[0]
            )
        if lacking := len(np.unique(places[~is_set])):
            notes.append(
                f"left out {counted(lacking, 'row')} whose time is not set "
                f"(first at {noun} {places[~is_set][0]})."
            )
        rows = np.flatnonzero(is_set)
        moments = self._mended(moments[rows], numbers[rows] == _WHOLE, places[rows], notes)
        order = _in_order_of_time(moments, places[rows])
        return rows[order], moments[order], notes

    def as_datetime(self, time: int) -> np.datetime64 | None:
        """Convert to a date.

        Returns None for durations and plain numbers, whose start is unknown.
        """
        return None if self._is_elapsed else np.datetime64(int(time), "us")

    def _mended(
        self, moments: Ints, is_whole: mending.Mask, places: Ints, notes: list[str]
    ) -> Ints:
        if self._has_epochs:
            notes += filter(None, [mending.rounding(moments, self._has_exponents)])
        if self._has_nanoseconds and (mended := mending.from_ticks(moments)) is not None:
            notes.append("its times were read as Windows ticks of 100 nanoseconds.")
            return mended
        if is_whole.all() or not is_whole.any():
            return moments
        if self._has_days:
            raise LogError(
                "a spreadsheet has turned only some of the dates into day numbers, and not this "
                "one. Export the log again, and do not save it from a spreadsheet.",
                places[~is_whole][0],
            )
        if not any(map(is_in_figures, self._date_places)):
            return moments
        if (mended := mending.unswapped(moments, is_whole, places[is_whole][0])) is None:
            return moments
        notes.append(
            "a spreadsheet had swapped day and month wherever the day is 12 or less. "
            "They were swapped back, which puts the rows in order."
        )
        return mended

    def _moments(self, numbers: Ints, notes: list[str]) -> Ints:
        dates = read_dates(self._date_places, self._format) if self._date_places else []
        date_of = dict(zip(self._date_places, dates, strict=True))
        midnights = [
            (date_of[text] - date(1970, 1, 1)).days * DAY for text, _ in self._date_numbers
        ]
        moments: Ints = np.asarray(self._times) + np.array([0, *midnights, 0])[numbers]
        zone_of = np.array(["", *(zone for _, zone in self._date_numbers), ""])
        names = sorted(set(zone_of.tolist()) - {""})
        for name in names:
            rows = (zone_of == name)[numbers]
            if region := zones.region(name):
                local = moments[rows].astype("datetime64[us]").tolist()
                moments[rows] -= [
                    (region.utcoffset(t) or timedelta()) // MICROSECOND for t in local
                ]
            else:
                hours, note = zones.hours_of(name, names)
                moments[rows] -= round(hours * 3600) * SECOND
                notes += filter(None, [note])
        return moments

    def _read(self, text: str, place: int) -> tuple[int, int]:
        if _NUMBER.fullmatch(text):
            if not self._unit and text.startswith(("0", "-", "2534")) and _NO_EPOCH.fullmatch(text):
                return 0, _UNSET
            return self._from_number(text, place), _WHOLE
        if (iso := from_iso(text)) is not None:
            return iso, _WHOLE
        if _PLAINLY_LOCAL.fullmatch(text):
            return self._from_local(text, place)
        if text[:1] in "\"'=" and (bare := text.lstrip("=").strip("\"' ")) != text:
            return self._read(bare, place)
        if _NO_TIME.fullmatch(text) or is_unset(text) or may_be_unset(text):
            return 0, _UNSET
        if len(text) > _LONGEST:
            check_date(text[:_LONGEST], place)
            raise ValueError(text)
        if epoch := _DOT_NET.fullmatch(text):
            return 1000 * int(epoch[1]), _WHOLE
        if (duration := from_duration(text)) is not None:
            self._is_elapsed = True
            return duration, _WHOLE
        return self._from_local(text, place)

    def _from_number(self, text: str, place: int) -> int:
        value = int(text) if text.isdecimal() else float(text.replace(",", "."))
        if self._unit:
            self._has_days = self._unit == DAY
            return round(value * self._unit)
        if compact := _COMPACT.fullmatch(text):
            time = from_iso(f"{compact[1]}T{compact[2] or '00'}")
            if time is not None:
                return time
        self._has_epochs = True
        self._has_exponents |= "e" in text.lower()
        # For dates from 1973 to 5138, the size of an epoch time shows its unit.
        for unit, lowest in ((SECOND, 1e8), (1000, 1e11), (1, 1e14)):
            if lowest <= value < 1000 * lowest:
                return round(value * unit)
        if value >= 1e17:
            self._has_nanoseconds = True
            return int(value // 1000)
        raise LogError(
            f"the time '{text}' is too small for an epoch time, so its unit is unknown. "
            f"Set {option('time_format')} to days, seconds or milliseconds.",
            place,
        )

    def _from_local(self, text: str, place: int) -> tuple[int, int]:
        day, time, zone = split_time(text if text.isascii() else tidy(text))
        number = self._date_numbers.get((day, zone))
        if number is None:
            check_date(day, place)
            if zone and not zones.is_zone(zone):
                raise LogError(
                    f"the time zone '{zone}' is unknown. Write an offset such as +02:00, or a "
                    "name such as Europe/Berlin.",
                    place,
                )
            number = self._date_numbers[day, zone] = len(self._date_numbers) + 1
            self._date_places.setdefault(day, place)
        return time, number


def is_time(text: str) -> bool:
    try:
        TimeColumn(None).add(text, 0)
    except LogError:
        return False
    return bool(text.strip())


def _in_order_of_time(moments: Ints, places: Ints) -> Ints:
    """Sort the rows by time. Ties keep the file's order, read bottom up if it is newest first."""
    direction = np.sign(np.diff(moments)).sum() or moments[-1] - moments[0]
    # Reverse by row number, so that several tasks from one row keep their order.
    rows = np.argsort(-places, kind="stable") if direction < 0 else np.arange(len(moments))
    return rows[np.argsort(moments[rows], kind="stable")]
