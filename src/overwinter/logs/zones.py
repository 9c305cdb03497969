"""Time zones, by abbreviation or by their name in the IANA database."""

from collections.abc import Collection
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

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

# For each ambiguous abbreviation: its usual meaning, and the offset that it has if a certain other
# abbreviation is in the same log.
_AMBIGUOUS: dict[str, tuple[str, dict[str, float]]] = {
    "IST": ("India's", {"IDT": 2, "GMT": 1}),
    "CST": ("North America's", {"CDT": -6}),
    "AST": ("the Atlantic", {"ADT": -4}),
    "BST": ("Britain's", {"GMT": 1}),
}


def is_zone(name: str) -> bool:
    return name in _HOURS or region(name) is not None


def region(name: str) -> ZoneInfo | None:
    """Look up a zone whose offset changes with the date, such as Europe/Berlin."""
    key = None if name in _HOURS else _regions().get(_AMERICAN.get(name, name).upper())
    return ZoneInfo(key) if key else None


def hours_of(name: str, others: Collection[str]) -> tuple[float, str | None]:
    """An abbreviation's offset in a log that also has `others`, and a note if that is a guess."""
    if name not in _AMBIGUOUS:
        return _HOURS[name], None
    usual, settled = _AMBIGUOUS[name]
    for other in (each for each in settled if each in others):
        return settled[other], None
    return _HOURS[name], (
        f"the time zone {name} is ambiguous, and was taken as {usual} (UTC{_HOURS[name]:+g} h)."
    )


@cache
def _regions() -> dict[str, str]:
    return {key.upper(): key for key in available_timezones()}
