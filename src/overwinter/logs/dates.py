"""Read dates as people write them. The whole column decides whether the day or month is first."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache

from overwinter.logs.months import LANGUAGES, translations
from overwinter.logs.names import tidy
from overwinter.logs.options import option
from overwinter.logs.table import LogError

# The positions of year, month and day in each order.
ORDERS = {"day_first": (2, 1, 0), "month_first": (2, 0, 1), "year_first": (0, 1, 2)}

_NUMERIC = re.compile(r"(\d{1,4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d{1,4})[.日일]?")
_NAMED_MONTH = re.compile(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)
_JIRA = re.compile(r"\d\d?/[A-Za-z]+\.?/\d\d")  # its day always stands first
_FIRST_YEAR_OF_TWO_DIGITS = 1969  # as in POSIX


def check_date(text: str, place: int) -> None:
    if not (_is_date(text) or any(map(_is_date, translations(text).values()))):
        raise LogError(
            f"'{tidy(text):.60}' is not a date like 2024-03-01, 1/3/2024 or 1 Mar 2024. "
            f"If the dates are in another column, name it with {option('time_column')}.",
            place,
        )


def read_dates(places: Mapping[str, int], order: str | None) -> list[date]:
    """Parse a column's dates, all in one order of day, month and year.

    `places` maps each distinct date, in the order of the file, to the first row that has it.
    """
    english = _in_english(places)
    readings = {name: [_read(text, name) for text in english] for name in ORDERS}
    if order in ORDERS:
        readings = {order: readings[order]}
    whole = {name: [d for d in dates if d] for name, dates in readings.items() if all(dates)}
    if not whole:
        raise _unreadable(places, readings)
    # 15/03/24 could be in 2015, but a log of such dates would then be spread over decades.
    if len(whole) > 1 and "year_first" in whole:
        spans = {name: max(dates) - min(dates) for name, dates in whole.items()}
        if spans.pop("year_first") >= min(spans.values()) or all(map(_JIRA.fullmatch, english)):
            del whole["year_first"]
    (first, dates), *others = whole.items()
    for second, rival in others:
        for (text, place), one, other in zip(places.items(), dates, rival, strict=True):
            if one != other:
                what = "day and month are" if one.year == other.year else "the year is"
                raise LogError(
                    f"{what} ambiguous: '{text}' could be {_in_words(one)} or "
                    f"{_in_words(other)}, and no other date settles it. "
                    f"Set {option('time_format')} to {first} or {second}.",
                    place,
                )
    return dates


def is_in_figures(text: str) -> bool:
    """Whether day and month are both numbers that could stand first."""
    numeric = _NUMERIC.fullmatch(text)
    return numeric is not None and len(numeric[1]) < 4


def _is_date(text: str) -> bool:
    return any(_read(text, order) for order in ORDERS)


def _in_english(places: Mapping[str, int]) -> list[str]:
    """Translate month names to English. All languages that fit the column must agree on them."""
    foreign = {text: translations(text) for text in places if not _is_date(text)}
    languages = set(LANGUAGES)
    for text, readings in foreign.items():
        languages &= readings.keys()
        if not languages:
            raise LogError(f"'{text}' is not in the language of the dates above it.", places[text])
    for text, readings in foreign.items():
        if len({readings[language] for language in languages}) > 1:
            raise LogError(
                f"the month of '{text}' differs between languages, and no other date settles it. "
                "Export the dates in figures.",
                places[text],
            )
    return [foreign[text][min(languages)] if text in foreign else text for text in places]


def _unreadable(places: Mapping[str, int], readings: dict[str, list[date | None]]) -> LogError:
    """The error for the first date that fails, under the order that reads the most dates."""
    order = max(readings, key=lambda name: readings[name].index(None))
    text, place = list(places.items())[readings[order].index(None)]
    why = "the dates above it are" if len(readings) > 1 else f"{option('time_format')} says"
    return LogError(f"'{text}' cannot be {order}, as {why}.", place)


@lru_cache(50_000)
def _read(text: str, order: str) -> date | None:
    numeric = _NUMERIC.fullmatch(text)
    if not numeric:
        return _with_named_month(text, order) if _NAMED_MONTH.search(text) else None
    places = ORDERS["year_first" if len(numeric[1]) == 4 else order]
    year, month, day = (numeric[place + 1] for place in places)
    if len(year) not in (2, 4):
        return None
    start = _FIRST_YEAR_OF_TWO_DIGITS
    with suppress(ValueError):
        full_year = int(year) if len(year) == 4 else start + (int(year) - start) % 100
        return date(full_year, int(month), int(day))
    return None


def _with_named_month(text: str, order: str) -> date | None:
    from dateutil import parser

    # The parser fills missing parts from a default. Two different defaults give the same date only
    # if nothing was missing.
    with suppress(ValueError, OverflowError):
        one, other = (
            parser.parse(text, default=filling, yearfirst=order == "year_first", ignoretz=True)
            for filling in (datetime(2000, 1, 1), datetime(2004, 3, 2))
        )
        return one.date() if one == other else None
    return None


def _in_words(day: date) -> str:
    return f"{day.day} {day:%B %Y}"
