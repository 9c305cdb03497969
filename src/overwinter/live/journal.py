"""Every write, recall and report as it happened, and how that reads as a `questions` log.

An event names other notes by their numbers, so that erasing a note leaves none of its words.
"""

import json
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple

from overwinter.live import tables
from overwinter.live.notes import text_or_none, to_bytes, to_text
from overwinter.live.rows import CURRENT, Rows

Row = dict[str, Any]


class Event(NamedTuple):
    step: int
    task: int
    key: str | None  # of a note
    text: str
    more: Row  # its kind, which is "note", "question" or "report", its time, and the rest


def record(rows: Rows, event: Event) -> None:
    if rows.database.is_stored and rows.bound("journal"):
        given = {name: v for name, v in event.more.items() if v is not None}
        said = event.key and to_bytes(event.key), to_bytes(event.text), json.dumps(given)
        rows.insert("events", [(event.step, event.task, *said)])


def events(rows: Rows) -> list[Event]:
    if rows.database.format > 1:
        found = rows.select("step, task, key, text, more", "events", "ORDER BY step")
    else:
        found = tables.events_of_format_1(rows.database, rows.space)
    return [
        Event(step, task, text_or_none(key), to_text(text), json.loads(more))
        for step, task, key, text, more in found
    ]


def read(rows: Rows) -> list[Row]:
    """The journal's notes and questions. A report becomes part of its question."""
    try:
        recorded = events(rows)
        return _log([*_earlier_notes(rows, recorded), *recorded])
    except (ValueError, TypeError, LookupError, OverflowError, OSError):
        raise rows.database.damaged("its journal cannot be read") from None


def _log(recorded: list[Event]) -> list[Row]:
    log: list[Row] = []
    keys: dict[int, str] = {}  # by number
    places: dict[int, int] = {}  # of questions, by task
    latest = 0.0
    for _, task, key, text, more in recorded:
        kind, latest = more.pop("kind"), max(latest, more.pop("time"))  # hosts' clocks may differ
        head = {"kind": kind, "text": text, "time": _iso(latest)}
        if key is not None:
            keys[more.pop("note")] = key
            log.append(head | {"id": key} | more | {"written": _iso(more["written"])})
        elif kind == "question":
            places[task] = len(log)
            log.append(head | _named(more, "shown", keys))
        elif task in places:
            more["report"] = "notes" if "helped" in more else "outcome"
            if "helped" in more:
                more["evidence"] = _named(more, "helped", keys).pop("helped")
            if later := len(log) - 1 - places[task]:
                more["report_after"] = later
            log[places[task]] |= more
    return log


def _earlier_notes(rows: Rows, recorded: list[Event]) -> Iterator[Event]:
    """The notes whose writing a bounded journal has dropped."""
    if rows.database.format == 1:
        return
    there = {event.more.get("note") for event in recorded}
    columns = "id, key, text, cue, answer, thread, metadata, first_time, state"
    for number, key, text, *said, metadata, time, state in rows.select(
        columns, "notes", f"AND {CURRENT} ORDER BY id"
    ):
        if number not in there:
            more: Row = dict(zip(("cue", "answer", "thread"), map(text_or_none, said), strict=True))
            more |= {"metadata": metadata and json.loads(metadata), "pinned": state == "pinned"}
            more = {name: value for name, value in more.items() if value}
            start = recorded[0].more["time"] if recorded else time
            more |= {"kind": "note", "time": start, "note": number, "written": time}
            yield Event(0, 0, to_text(key), to_text(text), more | {"adopted": True})


def _named(more: Row, field: str, keys: Mapping[int, str]) -> Row:
    """Give the notes of a field by their keys. Erased ones are left out."""
    if field in more:
        more[field] = [keys[number] for number in more[field] if number in keys]
    return more


def _iso(time: float) -> str:
    return datetime.fromtimestamp(time, UTC).isoformat(timespec="microseconds")
