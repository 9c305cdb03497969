"""Dates and times as people write them. One order and one language must read a whole column.

dateutil is no help here: it takes an order only as a hint, and fills in what a date lacks.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from functools import cache, lru_cache
from itertools import product
from zoneinfo import ZoneInfo, available_timezones

from overwinter.logs.options import option
from overwinter.logs.table import LogError

_ORDERS = {"day_first": "%d %m %y", "month_first": "%m %d %y", "year_first": "%y %m %d"}
_LANGUAGES = (
    *("en", "bg", "ca", "cs", "da", "de", "de_AT", "el", "es", "et", "fi", "fr", "hr", "hu", "id"),
    *("it", "lt", "lv", "nb", "nl", "pl", "pt", "ro", "ru", "sk", "sl", "sv", "tr", "uk"),
    *("ko", "zh"),
)
_JIRA = re.compile(r"\d\d?/\w*[^\W\d]\.?/\d\d")  # its day always stands first
_WORD = re.compile(r"[^\W\d_]+(?:-feira)?")
_LINKS = {"alle", "las", "klo"}  # words for "at"

_AM, _PM = r"[Aa]\.? ?[Mm]\b\.?|上午|午前|오전", r"[Pp]\.? ?[Mm]\b\.?|下午|午後|오후"
_HALF_FIRST = re.compile(r" ?(上午|午前|오전|下午|午後|오후) ?([\d:]+)")
_HALF = rf"(?: ?(?:({_AM})|({_PM})))?"
_CLOCK = re.compile(rf"(?:^|[ T:_@])(\d\d?)[:h](\d\d)(?::(\d\d)(?:[.,:](\d+))?)?{_HALF}")
# Oracle, Db2 and Nordic locales write 15.05.00, which is a time only if a date comes before it.
_DOTTED_CLOCK = re.compile(
    rf"(?<=\d\d)(?:,? (?:klo |kl\. )?|-(?=\d\d\.\d\d\.))"
    rf"(\d\d?)\.(\d\d)(?:\.(\d\d)(?:[.,](\d+))?)?{_HALF}"
)
_OFFSET = re.compile(r"(?:[A-Z]+ ?)?([-+])([01]?\d):?(\d\d)?\b")

# Hours from UTC.
_HOURS: dict[str, float] = {"Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1}
_HOURS |= {"CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2, "EET": 2, "EEST": 3, "MSK": 3, "IDT": 3}
_HOURS |= {"WAT": 1, "CAT": 2, "SAST": 2, "EAT": 3, "PKT": 5, "IST": 5.5, "NPT": 5.75, "ICT": 7}
_HOURS |= {"WIB": 7, "SGT": 8, "HKT": 8, "PHT": 8, "AWST": 8, "JST": 9, "KST": 9, "ACST": 9.5}
_HOURS |= {"ACDT": 10.5, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13, "BRT": -3, "ART": -3}
_HOURS |= {"NST": -3.5, "NDT": -2.5, "AST": -4, "ADT": -3, "EST": -5, "EDT": -4, "CST": -6}
_HOURS |= {"CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "AKST": -9, "AKDT": -8}
_HOURS |= {"HST": -10}
_AMERICAN = {"ET": "US/Eastern", "CT": "US/Central", "MT": "US/Mountain", "PT": "US/Pacific"}
# The hours of an ambiguous abbreviation, if a certain other one is in the same log.
_SETTLED = {"IST": {"IDT": 2, "GMT": 1}, "CST": {"CDT": -6}, "AST": {"ADT": -4}, "BST": {"GMT": 1}}


def split_time(text: str) -> tuple[str, timedelta, str]:
    """Split a time into its date, its time of day and its zone. ValueError if it is impossible."""
    text = _HALF_FIRST.sub(r" \2 \1", text)
    clock = _CLOCK.search(text) or _DOTTED_CLOCK.search(text)
    if not clock:
        return text, timedelta(), ""
    hour, minute, second, fraction = (each or "0" for each in clock.groups()[:4])
    am, pm = clock.groups()[4:]
    if int(hour) > (12 if am or pm else 24) or int(minute) > 59 or int(second) > 60:
        raise ValueError(text)
    hours = int(hour) % 12 + (12 if pm else 0) if am or pm else int(hour)
    of_day = timedelta(hours=hours, minutes=int(minute), seconds=float(f"{second}.{fraction}"))
    day, zone = text[: clock.start()].strip(), text[clock.end() :].removeprefix(" Uhr")
    if not day:
        return zone.strip(" ,") or text, of_day, ""
    if year := re.search(r" \d{4}\b", zone):  # git and `date` put it there
        day, zone = day + year[0], zone.replace(year[0], "", 1)
    return day, of_day, zone.strip(" ()").upper()


def read_zone(text: str, places: Mapping[str, int], notes: list[str]) -> tzinfo:
    """`places` maps each of the column's zones to its first row."""
    name = re.sub(r"^\[|\]$|(?<=.) ?[(\[].*| M=.*", "", text)  # Go adds "m=+0.1"
    if offset := _OFFSET.match(name):
        sign, hours, minutes = offset.groups("0")
        return timezone(timedelta(hours=int(sign + hours), minutes=int(sign + minutes)))
    if name in _HOURS:
        settled = [each for other, each in _SETTLED.get(name, {}).items() if other in places]
        zone = timezone(timedelta(hours=[*settled, _HOURS[name]][0]))
        if name in _SETTLED and not settled:
            notes.append(f"the time zone {name} is ambiguous, and was taken as {zone}.")
        return zone
    if not name:
        return UTC
    for region in available_timezones():
        if region.upper() == _AMERICAN.get(name, name).upper():
            return ZoneInfo(region)
    raise LogError(
        f"the time zone '{text:.60}' is unknown. Write an offset such as +02:00, or a name such "
        "as Europe/Berlin.",
        places[text],
    )


def read_dates(places: Mapping[str, int], time_format: str | None) -> dict[str, date]:
    """Read a column's dates. `places` maps each, in the order of the file, to its first row."""
    orders = ["day_first"] if all(map(_JIRA.fullmatch, places)) else list(_ORDERS)
    orders = [time_format] if time_format in _ORDERS else orders
    languages = ("en",) if all(is_date(text, ("en",)) for text in places) else _LANGUAGES
    readings: dict[tuple[str, str], list[date]] = {way: [] for way in product(orders, languages)}
    for text, place in places.items():
        found = {way: day for way in readings if (day := _date(text, *way))}
        if not found:
            raise LogError(_why_unread(text, next(iter(readings))[0]), place)
        readings = {way: readings[way] for way in found}
        for way, day in found.items():
            readings[way].append(day)
    # 15/03/24 could be in 2015, but a log of such dates would then be spread over decades.
    spans = {way: max(days) - min(days) for way, days in readings.items()}
    usual = {way: days for way, days in readings.items() if way[0] != "year_first"}
    if min(spans.values()) in map(spans.get, usual):
        readings = usual
    ((order, _), days), *rivals = readings.items()
    for (other_order, _), others in rivals:
        for text, one, other in zip(places, days, others, strict=True):
            if one != other:
                raise LogError(_why_ambiguous(text, {order: one, other_order: other}), places[text])
    return dict(zip(places, days, strict=True))


def is_date(text: str, languages: tuple[str, ...] = _LANGUAGES) -> bool:
    return any(_date(text, order, language) for language in languages for order in _ORDERS)


def _why_unread(text: str, order: str) -> str:
    if not is_date(text):
        return (
            f"'{text:.60}' is not a date like 2024-03-01, 1/3/2024 or 1 Mar 2024. "
            f"If the dates are in another column, name it with {option('time_column')}."
        )
    if any(_date(text, order, language) for language in _LANGUAGES):
        return f"'{text}' is not in the language of the dates above it."
    return f"'{text}' cannot be {order}, as the dates above it or {option('time_format')} say."


def _why_ambiguous(text: str, by_order: dict[str, date]) -> str:
    if len(by_order) == 1:
        return f"the month of '{text}' differs between languages. Export the dates in figures."
    one, other = by_order.values()
    what = "day and month are" if one.year == other.year else "the year is"
    return (
        f"{what} ambiguous: '{text}' could be {one:%-d %B %Y} or {other:%-d %B %Y}, and no other "
        f"date settles it. Set {option('time_format')} to {' or '.join(by_order)}."
    )


@lru_cache(50_000)
def _date(text: str, order: str, language: str) -> date | None:
    """Any word but the month must be a weekday, or as short as the "de" of Spanish."""
    parts = re.findall(r"\d+", text)
    if words := _WORD.findall(text.casefold()):
        months, weekdays = _names(language)
        # A weekday may look like a month, as in "mar, 2 abr 2024", and then it comes first.
        month = next((word for word in reversed(words) if word in months), None)
        if any(len(word) > 2 and word not in {month, *weekdays, *_LINKS} for word in words):
            return None
        if month and len(parts) == 2:
            parts.insert(1, str(months[month]))
            order = order if order == "year_first" and len(parts[2]) <= 2 else "day_first"
        elif month:
            return None
    if len(parts) == 3:
        layout = _ORDERS[order].replace("%y", "%Y" if len(parts[2]) == 4 else "%y")
        with suppress(ValueError):
            layout = "%Y %m %d" if len(parts[0]) == 4 else layout
            return datetime.strptime(" ".join(parts), layout).date()
    return None


@cache
def _names(language: str) -> tuple[dict[str, int], set[str]]:
    """A language's months and weekdays. A month may be cut to any start that only it has."""
    from babel import Locale

    locale = Locale.parse(language)
    forms = list(product(("format", "stand-alone"), ("wide", "abbreviated")))
    meanings: dict[str, set[int]] = {"mrz": {3}} if language == "de" else {}  # Java's and Excel's
    for use, width in forms:
        for number, name in locale.months[use][width].items():
            word = name.casefold().rstrip(".").split()[-1].replace("d\u2019", "")
            for start in {word, *(word[:end] for end in range(3, len(word)))}:
                meanings.setdefault(start, set()).add(number)
    days = [name.casefold() for use, width in forms for name in locale.days[use][width].values()]
    months = {word: min(numbers) for word, numbers in meanings.items() if len(numbers) == 1}
    return months, {day[:end] for day in days for end in range(3, len(day) + 1)}
