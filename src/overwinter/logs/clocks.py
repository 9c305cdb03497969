"""Split a local time into its date, its time of day and its zone."""

import re
from functools import lru_cache

SECOND = 1_000_000  # all times are in microseconds
DAY = 86_400 * SECOND

_HALF = r"(?: ?[AaPp]\.? ?[Mm]\b\.?)?"
_CLOCK = re.compile(rf"(?:^|[ T:_@])(\d\d?[:h]\d\d(?::\d\d(?:[.,:]\d+)?)?{_HALF})")
# Oracle, Db2 and Nordic locales write a time as 15.05.00. That looks like a date, so it counts as a
# time only if a date comes before it.
_DOTTED_CLOCK = re.compile(
    rf"(?<=\d\d)(?:,? (?:klo |kl\. )?|-(?=\d\d\.\d\d\.))(\d\d?\.\d\d(?:\.\d\d(?:[.,]\d+)?)?{_HALF})"
)
_HALF_FIRST = re.compile(r" ?(?:(上午|午前|오전)|下午|午後|오후) ?([\d:]+)")
_BEFORE_CLOCK = re.compile(r"[ ,]*(?: (?:at|um|à|às|a las|alle|om|kl\.?|@|-))?[ ,]*$")
_NAME = r"[A-Za-z]+(?:/[\w+-]+)*"
_ZONE = re.compile(
    rf"\s*({_NAME})?\s*(?:([-+])(\d\d?):?(\d\d)?(?: {_NAME}| [-+]\d+)?)?"
    rf"(?: ?\([^)]+\)| ?\[({_NAME})\])?(?: m=[-+][\d.]+)?"  # Go adds its monotonic clock
)
_YEAR = re.compile(r" \d{4}\b")


def split_time(text: str) -> tuple[str, int, str]:
    """Split a time into the date's text, the microseconds since midnight, and the zone's name.

    A numeric offset is subtracted from the time, and the name is then empty. An impossible time of
    day raises ValueError.
    """
    if not text.isascii():
        text = _HALF_FIRST.sub(lambda half: f" {half[2]} {'AM' if half[1] else 'PM'}", text)
        text = re.sub("(上午|午前|오전)$", "AM", re.sub("(下午|午後|오후)$", "PM", text))
    clock = _CLOCK.search(text) or _DOTTED_CLOCK.search(text)
    if not clock:
        return text, 0, ""
    before, after = text[: clock.start()], text[clock.end() :]
    if not before and after.strip(" ,")[:1].isdigit():  # the clock stands first
        before, after = after.strip(" ,"), ""
    year, offset, zone = _after_clock(after)
    return (_date(before) + year) or text, _since_midnight(clock[1]) - offset, zone


@lru_cache(maxsize=100_000)
def _date(before_clock: str) -> str:
    return _BEFORE_CLOCK.sub("", before_clock)


@lru_cache(maxsize=100_000)
def _since_midnight(clock: str) -> int:
    digits = clock.rstrip(" .AaPpMm")
    half = clock[len(digits) :].strip().lower()[:1]
    hours, minutes, seconds, fraction = [*re.split("[:.,h]", digits), "0", "0"][:4]
    hour, minute, second = int(hours), int(minutes), float(f"{seconds}.{fraction}")
    if hour > (12 if half else 24) or minute >= 60 or second >= 61:
        raise ValueError(clock)
    if half:
        hour = hour % 12 + 12 * (half == "p")
    return round((hour * 3600 + minute * 60 + second) * SECOND)


@lru_cache(maxsize=1000)
def _after_clock(text: str) -> tuple[str, int, str]:
    """Read the year, the offset and the zone's name from the text after the time of day.

    Git and `date` put the year there.
    """
    found = _YEAR.search(text)
    year = found[0] if found else ""
    rest = _YEAR.sub("", text).removeprefix(" Uhr").strip()
    if enclosed := re.fullmatch(r"\(([A-Z]+(?:[-+][\d:]+)?)\)", rest):
        rest = enclosed[1]
    zone = _ZONE.fullmatch(rest)
    if not zone:
        if not rest[:1].isalpha():
            raise ValueError(text)
        return year, 0, rest.upper()  # the caller refuses a zone that it does not know
    name, sign, hours, minutes, bracketed = zone.groups()
    if not sign:
        return year, 0, (name or bracketed or "").upper()
    return year, int(f"{sign}1") * (60 * int(hours) + int(minutes or 0)) * 60 * SECOND, ""
