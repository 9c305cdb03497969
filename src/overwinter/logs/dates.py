"""Dates and times as people write them. One order and one language must read a whole column."""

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
_FIGURES = re.compile(r"(\d{1,4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d{1,4})[.日일]?")
_JIRA = re.compile(r"\d\d?/\w*[^\W\d]\.?/\d\d")  # its day always stands first
_WORD = re.compile(r"\d\d?[月월]|[^\W\d_]+(?:-feira)?")

_HALF_FIRST = re.compile(r" ?(上午|午前|오전|下午|午後|오후) ?([\d:]+)")
_HALVES = dict.fromkeys(["上午", "午前", "오전"], "AM") | dict.fromkeys(
    ["下午", "午後", "오후"], "PM"
)
_HALF = rf"(?: ?([AaPp]\.? ?[Mm]\b\.?|{'|'.join(_HALVES)}))?"
_CLOCK = re.compile(rf"(?:^|[ T:_@])(\d\d?)[:h](\d\d)(?::(\d\d)(?:[.,:](\d+))?)?{_HALF}")
# Oracle, Db2 and Nordic locales write 15.05.00, which is a time only if a date comes before it.
_DOTTED_CLOCK = re.compile(
    rf"(?<=\d\d)(?:,? (?:klo |kl\. )?|-(?=\d\d\.\d\d\.))"
    rf"(\d\d?)\.(\d\d)(?:\.(\d\d)(?:[.,](\d+))?)?{_HALF}"
)
_BEFORE_CLOCK = re.compile(r"[ ,]*(?: (?:at|um|à|às|a las|alle|om|klo|kl\.?|@|-))?[ ,]*$")
_OFFSET = re.compile(r"(?:[A-Z]+ ?)?([-+])(\d\d?):?(\d\d)?\b")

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
    hours, minutes, seconds, fraction, half = clock.groups("0")
    hour, has_half = int(hours), half != "0"
    if hour > (12 if has_half else 24) or int(minutes) > 59 or int(seconds) > 60:
        raise ValueError(text)
    if has_half:
        hour = hour % 12 + (12 if _HALVES.get(half, half)[0] in "Pp" else 0)
    of_day = timedelta(hours=hour, minutes=int(minutes), seconds=float(f"{seconds}.{fraction}"))
    day, zone = text[: clock.start()].strip(), text[clock.end() :].removeprefix(" Uhr")
    if not day:
        return zone.strip(" ,") or text, of_day, ""
    day = _BEFORE_CLOCK.sub("", day)
    if year := re.search(r" \d{4}\b", zone):  # git and `date` put it there
        day, zone = day + year[0], zone.replace(year[0], "", 1)
    return day, of_day, zone.strip(" ()").upper()


def read_zones(places: Mapping[str, int], notes: list[str]) -> dict[str, tzinfo]:
    """Read a column's zones. `places` maps each to its first row."""
    zones: dict[str, tzinfo] = {}
    for text, place in places.items():
        name = re.sub(r"^\[|\]$|(?<=.) ?[(\[].*| M=.*", "", text)  # Go adds "m=+0.1"
        if offset := _OFFSET.match(name):
            sign, hours, minutes = offset.groups("0")
            shift = timedelta(hours=int(hours), minutes=int(minutes))
            if shift < timedelta(days=1):
                zones[text] = timezone(-shift if sign == "-" else shift)
        elif name in _HOURS:
            settled = [each for other, each in _SETTLED.get(name, {}).items() if other in places]
            zones[text] = timezone(timedelta(hours=settled[0] if settled else _HOURS[name]))
            if name in _SETTLED and not settled:
                notes.append(f"the time zone {name} is ambiguous, and was taken as {zones[text]}.")
        elif not name:
            zones[text] = UTC
        elif region := _regions().get(_AMERICAN.get(name, name).upper()):
            zones[text] = ZoneInfo(region)
        if text not in zones:
            raise LogError(
                f"the time zone '{text:.60}' is unknown. Write an offset such as +02:00, or a "
                "name such as Europe/Berlin.",
                place,
            )
    return zones


def read_dates(places: Mapping[str, int], time_format: str | None) -> dict[str, date]:
    """Read a column's dates. `places` maps each, in the order of the file, to its first row."""
    orders = [time_format] if time_format in _ORDERS else list(_ORDERS)
    languages = ("en",) if all(map(_is_english, places)) else _LANGUAGES
    readings: dict[tuple[str, str], list[date]] = {way: [] for way in product(orders, languages)}
    for text, place in places.items():
        found = {way: day for way in readings if (day := _date(text, *way))}
        if not found:
            order = next(iter(readings))[0]
            raise LogError(_why_unread(text, order, is_given=len(orders) == 1), place)
        readings = {way: readings[way] for way in found}
        for way, day in found.items():
            readings[way].append(day)
    # 15/03/24 could be in 2015, but a log of such dates would then be spread over decades.
    spans = {way: max(days) - min(days) for way, days in readings.items()}
    if usual := {way: days for way, days in readings.items() if way[0] != "year_first"}:
        is_jira = all(map(_JIRA.fullmatch, places))
        if is_jira or min(map(spans.__getitem__, usual)) == min(spans.values()):
            readings = usual
    ((order, _), days), *rivals = readings.items()
    for (other_order, _), others in rivals:
        for text, one, other in zip(places, days, others, strict=True):
            if one != other:
                raise LogError(
                    _why_ambiguous(text, {order: one} | {other_order: other}), places[text]
                )
    return dict(zip(places, days, strict=True))


def is_date(text: str) -> bool:
    return any(_date(text, order, language) for language in _LANGUAGES for order in _ORDERS)


def can_be_swapped(text: str) -> bool:
    """Whether it is in figures, with the day or the month first."""
    figures = _FIGURES.fullmatch(text)
    return figures is not None and len(figures[1]) < 4


def _is_english(text: str) -> bool:
    return any(_date(text, order, "en") for order in _ORDERS)


def _why_unread(text: str, order: str, *, is_given: bool) -> str:
    if not is_date(text):
        return (
            f"'{text:.60}' is not a date like 2024-03-01, 1/3/2024 or 1 Mar 2024. "
            f"If the dates are in another column, name it with {option('time_column')}."
        )
    if not any(_date(text, order, language) for language in _LANGUAGES):
        why = f"{option('time_format')} says" if is_given else "the dates above it are"
        return f"'{text}' cannot be {order}, as {why}."
    return f"'{text}' is not in the language of the dates above it."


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
    if figures := _FIGURES.fullmatch(text):
        parts, layout = figures.groups(), _ORDERS[order]
    else:
        month, numbers = _named_month(text, language), re.findall(r"\d+", _WORD.sub(" ", text))
        if not month or len(numbers) != 2:
            return None
        parts = (numbers[0], str(month), numbers[1])
        is_year_first = order == "year_first" and len(numbers[1]) <= 2
        layout = _ORDERS["year_first" if is_year_first else "day_first"]
    if len(parts[0]) == 4:
        layout = "%Y %m %d"
    elif len(parts[2]) == 4:
        layout = layout.replace("%y", "%Y")
    with suppress(ValueError):
        return datetime.strptime(" ".join(parts), layout).date()
    return None


def _named_month(text: str, language: str) -> int | None:
    """The month, if every other word is a weekday, or as short as the "de" of Spanish."""
    months, weekdays = _names(language)
    words = [word.lstrip("0") for word in _WORD.findall(text.casefold())]
    words = [word for word in words if word in months or len(word) > 2]
    # A weekday may look like a month, as in "mar, 2 abr 2024", and then it comes first.
    month = next((word for word in reversed(words) if word in months), None)
    if month is None:
        return None
    words.remove(month)
    return months[month] if weekdays.issuperset(words) else None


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


@cache
def _regions() -> dict[str, str]:
    return {key.upper(): key for key in available_timezones()}
