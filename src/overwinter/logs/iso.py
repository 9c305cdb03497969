"""Times and durations in ISO 8601, as microseconds."""

import re
from datetime import UTC, datetime, timedelta

from overwinter.logs.clocks import SECOND

_EPOCH, _NAIVE_EPOCH = datetime(1970, 1, 1, tzinfo=UTC), datetime(1970, 1, 1)
MICROSECOND = timedelta(microseconds=1)
_DURATIONS = (  # days, hours, minutes and seconds, as ISO 8601 and as pandas write them
    re.compile(r"P(?=.)(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(-?[\d.]+)S)?)?"),
    re.compile(r"(\d+) days?(?:,? (\d\d?):(\d\d):([\d.]+))?"),
)


def from_iso(text: str) -> int | None:
    """Parse an ISO time, or return None. With no zone it is UTC, whatever the machine's zone."""
    if text[13:14] == "." and text[4:5] == "-":  # Python would take 15.05 for 15:00:00.05
        return None
    try:
        moment = datetime.fromisoformat(text.upper())
    except ValueError:
        return None
    return (moment - (_EPOCH if moment.tzinfo else _NAIVE_EPOCH)) // MICROSECOND


def from_duration(text: str) -> int | None:
    duration = _DURATIONS[0].fullmatch(text) or _DURATIONS[1].fullmatch(text)
    if not duration:
        return None
    days, hours, minutes, seconds = (float(part or 0) for part in duration.groups())
    return round((((days * 24 + hours) * 60 + minutes) * 60 + seconds) * SECOND)
