"""Read the journal that a memory exports. Its texts and ids are taken exactly as they are."""

import json
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from overwinter.logs.formats.text import as_text, unpacked
from overwinter.logs.table import LONGEST_CELL, MOST_TEXTS, LogError, naming_errors
from overwinter.tables.questions import JournalLog

Row = dict[str, Any]

_TEXTS = ("kind", "text", "time", "written", "id", "cue", "answer", "thread")
# The further fields of a call, each with its type or its values. An `int` is positive.
_OF_CALLS: dict[str, Any] = {
    **dict.fromkeys(("pinned", "restored", "renewed", "archived", "imported", "adopted"), bool),
    **dict.fromkeys(("tokens", "top_k", "max_tokens", "report_after"), int),
    **dict.fromkeys(("shown", "evidence"), list),
    **dict.fromkeys(("metadata", "where"), dict),
    "success": bool,
    "min_score": int | float,
    "note_kind": ("skill", "episode"),
    "report": ("notes", "outcome"),
}
_FIELDS = dict.fromkeys(_TEXTS, str) | _OF_CALLS | {"kind": ("note", "question")}


def is_journal(path: Path) -> bool:
    """By its first row, which has a field that other question logs lack."""
    faults = LogError, OSError, EOFError, ValueError, TypeError, RecursionError
    with suppress(*faults), unpacked(path) as file, as_text(file, None) as text:
        lines = iter(partial(text.readline, 4 * LONGEST_CELL), "")
        fields = set(json.loads(next(filter(str.strip, lines), "")))
        return {"kind", "time"} <= fields and bool(fields & {"written", "shown", "report"})
    return False


def read_journal(path: Path) -> JournalLog:
    with naming_errors(path):
        status = path.stat()
        return _read(path, (status.st_ino, status.st_size, status.st_ctime_ns))


@lru_cache(maxsize=2)
def _read(path: Path, _version: object) -> JournalLog:
    rows: list[Row] = []
    current: dict[str, int] = {}  # the row of each id's latest note
    with unpacked(path) as file, as_text(file, None) as text:
        for place, line in enumerate(text, 1):
            if line.strip():
                rows.append(row := _row(line, place, current))
                if row["kind"] == "note":
                    current[row["id"]] = len(rows) - 1
            if len(rows) > MOST_TEXTS:
                raise LogError(f"it has over {MOST_TEXTS:,} rows, the limit.")
    if not any(row["kind"] == "question" for row in rows):
        raise LogError("no row is a question.")

    def column(name: str, absent: Any = "") -> tuple[Any, ...]:
        return tuple(row.get(name, absent) for row in rows)

    times = np.maximum.accumulate(np.array(column("time")))
    return JournalLog(
        is_question=tuple(kind == "question" for kind in column("kind")),
        texts=column("text"),
        ids=column("id"),
        replaces=column("replaces", None),
        evidence=column("needs"),
        cues=column("cue"),
        threads=column("thread"),
        categories=("",) * len(rows),
        answers=column("answer"),
        calls=tuple(json.dumps({k: v for k, v in row.items() if k in _OF_CALLS}) for row in rows),
        day=(times - times[0]) / np.timedelta64(1, "D"),
        dates=np.array(column("written"), "datetime64[s]"),
        has_times=True,
        start=times[0].astype("datetime64[s]"),
    )


def _row(line: str, place: int, current: dict[str, int]) -> Row:
    try:
        given = json.loads(line)
        row = {name: given[name] for name in _FIELDS if given.get(name) is not None}
    except (ValueError, AttributeError):
        raise LogError("this is no JSON object.", place) from None
    for name, value in row.items():
        if not _is_valid(value, _FIELDS[name]):
            raise LogError(f"`{name}` cannot be {value!r:.60}.", place)
    for name in ("kind", "text", "time", *(["id"] if row.get("kind") == "note" else [])):
        if name not in row:
            raise LogError(f"this row has no `{name}`.", place)
    for name in (each for each in row.get("evidence", ()) if each not in current):
        raise LogError(f"the evidence {name!r:.60} is the id of no earlier note.", place)
    return row | {
        "time": _utc(row["time"], place),
        "written": _utc(row.get("written", row["time"]), place),
        "replaces": current.get(row.get("id", "")),
        "needs": tuple(sorted({current[name] for name in row.get("evidence", ())})),
    }


def _is_valid(value: Any, wanted: Any) -> bool:
    if isinstance(wanted, tuple):
        return value in wanted
    if isinstance(value, list):
        return wanted is list and all(isinstance(each, str) for each in value)
    return isinstance(value, wanted) and (wanted is not int or value > 0)


def _utc(text: str, place: int) -> np.datetime64:
    try:
        time = datetime.fromisoformat(text)
        time = time.astimezone(UTC) if time.tzinfo else time
    except (ValueError, OverflowError):
        raise LogError(f"{text!r:.60} is no ISO time.", place) from None
    return np.datetime64(time.replace(tzinfo=None), "us")
