"""Read a log of real work: a CSV file with the columns `family` and `time`."""

import csv
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from overwinter.errors import OverwinterError, unknown
from overwinter.streams.stream import MOST_TASKS, Stream

_SECONDS_A_DAY = 86_400


def read_log(path: Path) -> Stream:
    """Events are put in order of time. Those with the same time keep the file's order."""
    names: list[str] = []
    seconds: list[float] = []
    for name, moment in _events(path):
        if len(names) == MOST_TASKS:
            raise OverwinterError(f"{path}: a log can have at most {MOST_TASKS:,} events.")
        names.append(name)
        seconds.append(moment)
    if not names:
        raise OverwinterError(f"{path}: there are no events below the header.")
    order = np.argsort(seconds, kind="stable")
    numbers: dict[str, int] = {}
    family = [numbers.setdefault(names[row], len(numbers)) for row in order.tolist()]
    day = (np.array(seconds)[order] - min(seconds)) / _SECONDS_A_DAY
    return Stream(np.array(family), day, tuple(numbers))


def _events(path: Path) -> Iterator[tuple[str, float]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = csv.DictReader(file, restval="", strict=True)
        try:
            for column in ("family", "time"):
                if column not in (rows.fieldnames or []):
                    raise ValueError(unknown("column", column, rows.fieldnames or []))
            for row in rows:
                if not row["family"].strip():
                    raise ValueError("`family` is empty.")
                yield row["family"].strip(), _seconds(row["time"].strip())
        except UnicodeDecodeError:
            raise OverwinterError(f"{path}: save the log as UTF-8.") from None
        except (ValueError, csv.Error) as error:
            raise OverwinterError(f"{path}, line {rows.line_num}: {error}") from None


def _seconds(text: str) -> float:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise ValueError(f"`time` is '{text}', not a date like 2024-03-01T09:30:00Z.") from None
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
