"""Detect and repair faults that show only in a whole column of times."""

import numpy as np
from numpy.typing import NDArray

from overwinter.arrays import Ints
from overwinter.logs.clocks import DAY, SECOND
from overwinter.logs.table import LogError

Mask = NDArray[np.bool_]

# The zero dates of Go, Windows, SQL Server, spreadsheets and Unix, which they write for "not set".
_ZEROS = np.array(
    ["0001-01-01", "1601-01-01", "1753-01-01", "1899-12-30", "1900-01-01", "1970-01-01"],
    "datetime64[us]",
).astype(np.int64)
_NEVER = np.datetime64("2099-12-30", "us").astype(np.int64)  # any later date, like 9999-12-31, too
_TICKS_FROM, _TICKS_TO = np.array(["2000", "2040"], "datetime64[us]").astype(np.int64)
_FAR = 3650 * DAY
_ROUNDED = 100 * SECOND


def placeholders(moments: Ints) -> Mask:
    """Mark the times that mean "not set".

    Such a date counts only if it is far from all real times, since a log may really start on 1
    January 1970.
    """
    suspect = moments >= _NEVER
    for zero in _ZEROS:
        suspect |= np.abs(moments - zero) <= DAY  # a zone may have shifted it
    if suspect.all():
        first: Mask = moments <= _ZEROS[0] + DAY
        return first
    real = moments[~suspect]
    far: Mask = (moments < real.min() - _FAR) | (moments > real.max() + _FAR)
    return suspect & far


def rounding(moments: Ints, has_exponents: bool) -> str | None:
    """Return a warning if epoch times have lost their last digits, as in 1.70939E+12."""
    step = SECOND
    while step < 10**18 and not (moments % (10 * step)).any():
        step *= 10
    if step < _ROUNDED * (1 if has_exponents else 100) or not (has_exponents or len(moments) > 2):
        return None
    size = f"{step / DAY:,.0f} days" if step > 2 * DAY else f"{step / SECOND / 60:,.0f} minutes"
    return (
        f"its times have lost precision: they are rounded to {size}, as a spreadsheet does to long "
        "numbers. Tasks closer than that keep the order of the file."
    )


def from_ticks(moments: Ints) -> Ints | None:
    """Reinterpret times that were read as nanoseconds as Windows ticks, or return None.

    Windows counts units of 100 ns from 1601, and .NET from the year 1. Read as nanoseconds, all
    such times from 2000 to 2040 fall within five months of 1974 or of 1990.
    """
    for zero in _ZEROS[:2]:
        times: Ints = np.minimum(moments, 10**15) * 100 + zero
        if ((times >= _TICKS_FROM) & (times < _TICKS_TO)).all():
            return times
    return None


def unswapped(moments: Ints, converted: Mask, place: int) -> Ints | None:
    """Undo a spreadsheet's swap of day and month, or return None if there was none.

    A spreadsheet in another locale converts the dates whose day could be a month, swapping the two,
    and leaves the other dates as text.
    """
    dates = moments.astype("datetime64[us]")
    months = dates.astype("datetime64[M]")
    day = (dates.astype("datetime64[D]") - months).astype(np.int64)  # from 0, as is the month
    month = months.astype(np.int64) % 12
    if not np.array_equal(day < 12, converted) or (day == month)[converted].all():
        return None
    start = (months + (day - month).astype("timedelta64[M]")).astype("datetime64[us]")
    mended = np.where(converted, start.astype(np.int64) + month * DAY + moments % DAY, moments)
    if _is_sorted(moments):
        return None
    if _is_sorted(mended):
        return mended
    raise LogError(
        "a spreadsheet seems to have converted only the dates whose day is 12 or less, as here, "
        "and to have swapped their day and month. Export the log again, and do not save it from "
        "a spreadsheet.",
        place,
    )


def _is_sorted(moments: Ints) -> bool:
    steps = np.diff(moments // DAY)
    return bool((steps >= 0).all() or (steps <= 0).all())
