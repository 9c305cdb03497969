"""From a file to a stream of tasks, with notes on whatever was left out or assumed."""

import gzip
import io
import zlib
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import IO, cast

import numpy as np

from overwinter.arrays import Ints
from overwinter.errors import OverwinterError
from overwinter.streams.logs.families import FamilyColumn
from overwinter.streams.logs.formats.delimited import read_delimited
from overwinter.streams.logs.formats.json_lines import is_json_lines, read_json_lines
from overwinter.streams.logs.formats.text import as_text
from overwinter.streams.logs.options import LogOptions, option
from overwinter.streams.logs.table import LogError, Table, check_size, listed
from overwinter.streams.logs.times import DAY, TimeColumn
from overwinter.streams.stream import Stream

_GZIP, _PARQUET = b"\x1f\x8b", b"PAR1"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_ARCHIVES = (b"BZh9", b"\xfd7zX", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf")


@dataclass(frozen=True, eq=False)
class Reading:
    stream: Stream
    has_times: bool
    start: np.datetime64 | None  # of day 0, if the times are dates
    notes: tuple[str, ...]


def read_log(path: Path, options: LogOptions) -> Reading:
    """A file is parsed once in a process, for as long as it stays the same."""
    try:
        status = path.stat()
        return _read(path, options, (status.st_ino, status.st_size, status.st_ctime_ns))
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise OverwinterError(f"{path}: cannot read it: {cause}.") from None
    except UnicodeError as error:
        raise OverwinterError(
            f"{path}: it is not {getattr(error, 'encoding', options.encoding)} text. "
            f"Set {option('encoding')} to the one that it was saved in."
        ) from None


@lru_cache(maxsize=4)
def _read(path: Path, options: LogOptions, _version: object) -> Reading:
    with ExitStack() as stack:
        file: IO[bytes] = stack.enter_context(path.open("rb"))
        if _start(file).startswith(_GZIP):
            file = cast(IO[bytes], stack.enter_context(gzip.GzipFile(fileobj=file)))
        start = _start(file)
        noun = "row" if start in (_PARQUET, *_WORKBOOKS) else "line"
        try:
            reading = _events(_table(file, start, options), options, noun)
        except LogError as error:
            place = f", {noun} {error.place}" if error.place else ""
            raise OverwinterError(f"{path}{place}: {error}") from None
    return replace(reading, notes=tuple(f"{path.name}: {note}" for note in reading.notes))


def _start(file: IO[bytes]) -> bytes:
    start = file.read(4)
    file.seek(0)
    return start


def _table(file: IO[bytes], start: bytes, options: LogOptions) -> Table:
    """The format is told from the content, since a file's name often belies it."""
    if start in _OTHER_ARCHIVES:
        raise LogError("it is compressed, and not with gzip. Unpack it first.")
    if start in (_PARQUET, *_WORKBOOKS) and isinstance(file, gzip.GzipFile):
        file = io.BytesIO(file.read())  # these are read from the end, which gzip cannot do
    if start == _PARQUET:
        from overwinter.streams.logs.formats.parquet import read_parquet

        return read_parquet(file, options)
    if start in _WORKBOOKS:
        from overwinter.streams.logs.formats.workbook import read_workbook

        return read_workbook(file, options)
    text = as_text(file, options.encoding)
    is_json = is_json_lines(text)
    text.seek(0)
    return read_json_lines(text, options) if is_json else read_delimited(text, options)


def _events(table: Table, options: LogOptions, noun: str) -> Reading:
    families, times = FamilyColumn(), TimeColumn(options.time_format)
    has_times = table.columns.time is not None
    nameless, first_nameless = 0, 0
    for place, name, time in table.rows:
        if not families.add(name):
            nameless += 1
            first_nameless = first_nameless or place
        elif has_times:
            times.add(time, place)
    check_size(len(families))
    if not families:
        raise LogError("no row has a family." if nameless else "it has no rows below the header.")

    notes = list(families.notes())
    if nameless:
        notes.append(
            f"left out {nameless:,} row{'s' * (nameless > 1)} with no family "
            f"(first at {noun} {first_nameless})."
        )
    latest = slice(-(options.last or 0), None)
    if has_times:
        moments = times.microseconds()
        order = _in_order_of_time(moments)[latest]
        day = (moments[order] - moments[order[0]]) / DAY
        start = times.as_datetime(moments[order[0]])
    else:
        order = np.arange(len(families))[latest]
        day, start = np.arange(len(order)) / options.tasks_per_day, None
        notes.append(_without_times(table, options))
    if len(order) < len(families):
        notes.append(f"kept the last {len(order):,} of its {len(families):,} tasks.")
    family, names = families.numbered(order)
    family.flags.writeable = day.flags.writeable = False  # cells share them
    return Reading(Stream(family, day, names), has_times, start, tuple(notes))


def _in_order_of_time(moments: Ints) -> Ints:
    """Ties keep the file's order, which is from the bottom up if the file is newest first."""
    direction = np.sign(np.diff(moments)).sum() or moments[-1] - moments[0]
    rows = np.arange(len(moments))[:: -1 if direction < 0 else 1]
    return rows[np.argsort(moments[rows], kind="stable")]


def _without_times(table: Table, options: LogOptions) -> str:
    header, family, _ = table.columns
    others = [name for place, name in enumerate(header) if place != family and name.strip()]
    hint = f" If one of {listed(others)} holds times, name it with {option('time_column')}."
    return (
        "there is no `time` column, so the rows are taken as oldest first, at "
        f"{options.tasks_per_day:g} a day.{hint if others else ''}"
    )
