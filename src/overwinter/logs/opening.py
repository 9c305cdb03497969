"""Open a log in any format as a table, and add the file's name to any error."""

import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import IO, TypeVar, cast

from overwinter.errors import OverwinterError
from overwinter.logs.formats.delimited import read_delimited
from overwinter.logs.formats.json_records import has_own_columns, read_json, read_json_lines
from overwinter.logs.formats.json_text import json_start
from overwinter.logs.formats.text import as_text
from overwinter.logs.options import LogOptions, option
from overwinter.logs.runs.finding import steps_in
from overwinter.logs.runs.folder import INDEX_START, exports_in, indexed
from overwinter.logs.runs.gathering import Runs
from overwinter.logs.table import LogError, NoColumnError, Table, counted

_GZIP, _PARQUET = b"\x1f\x8b", b"PAR1"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_ARCHIVES = (b"BZh9", b"\xfd7zX", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf")

T = TypeVar("T")
Parser = Callable[[Table, LogOptions, str], T]  # the str is "line" or "row", for messages


class MissingColumnError(OverwinterError):
    """A wanted column is missing, so the caller may try to read it as another kind of log."""


def parsed(path: Path, options: LogOptions, parse: Parser[T]) -> T:
    """Parse a file or a folder. The result is cached in the process until the file changes."""
    with _blaming(path, options):
        statuses = map(Path.stat, exports_in(path) if path.is_dir() else [path])
        version = tuple((each.st_ino, each.st_size, each.st_ctime_ns) for each in statuses)
    return cast(T, _parsed(path, options, parse, version))


def holds_runs(path: Path) -> bool:
    """Whether a file, or any in a folder, is an export of an agent's runs."""
    for each in exports_in(path) if path.is_dir() else [path]:
        with suppress(OverwinterError), _blaming(each, LogOptions()), _unpacked(each) as file:
            text = as_text(file, None)
            if (skip := json_start(text)) is not None and steps_in(text, skip):
                return True
    return False


@lru_cache(maxsize=32)
def _parsed(path: Path, options: LogOptions, parse: Parser[object], _version: object) -> object:
    with (
        _blaming(path, options),
        _opened(path, options) as (table, noun),
        _blaming(path, options, table.noun or noun),
    ):
        return parse(table, options, table.noun or noun)


@contextmanager
def _blaming(path: Path, options: LogOptions, noun: str = "line") -> Iterator[None]:
    try:
        yield
    except LogError as error:
        place = f", {noun} {error.place}" if error.place else ""
        kind = MissingColumnError if isinstance(error, NoColumnError) else OverwinterError
        raise kind(f"{path}{place}: {error}") from None
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise OverwinterError(f"{path}: cannot read it: {cause}.") from None
    except RecursionError:
        raise OverwinterError(f"{path}: it is nested too deeply.") from None
    except UnicodeError as error:
        raise OverwinterError(
            f"{path}: it is not {getattr(error, 'encoding', options.encoding)} text. "
            f"Set {option('encoding')} to the one that it was saved in."
        ) from None


@contextmanager
def _opened(path: Path, options: LogOptions) -> Iterator[tuple[Table, str]]:
    if path.is_dir():
        yield _runs_of(exports_in(path), options), "run"
        return
    with _unpacked(path) as file:
        if _start(file, len(INDEX_START)) == INDEX_START:
            yield _runs_of(indexed(path), options), "run"
        else:
            start = _start(file)
            yield (
                _table(file, start, options),
                "row" if start in (_PARQUET, *_WORKBOOKS) else "line",
            )


@contextmanager
def _unpacked(path: Path) -> Iterator[IO[bytes]]:
    with path.open("rb") as file:
        if _start(file).startswith(_GZIP):
            with gzip.GzipFile(fileobj=file) as unpacked:
                yield cast(IO[bytes], unpacked)
        else:
            yield file


def _start(file: IO[bytes], size: int = 4) -> bytes:
    start = file.read(size)
    file.seek(0)
    return start


def _table(file: IO[bytes], start: bytes, options: LogOptions) -> Table:
    """Read a table. The format is detected from the content, since file names often mislead."""
    if start in _OTHER_ARCHIVES:
        raise LogError("it is compressed, and not with gzip. Unpack it first.")
    if start in (_PARQUET, *_WORKBOOKS) and isinstance(file, gzip.GzipFile):
        file = io.BytesIO(file.read())  # these are read from the end, which gzip cannot do
    if start == _PARQUET:
        from overwinter.logs.formats.parquet import read_parquet

        return read_parquet(file, options)
    if start in _WORKBOOKS:
        from overwinter.logs.formats.workbook import read_workbook

        return read_workbook(file, options)
    text = as_text(file, options.encoding)
    if (skip := json_start(text)) is not None:
        return _json_table(text, skip, options)
    text.seek(0)
    return read_delimited(text, options)


def _json_table(text: IO[str], skip: int, options: LogOptions) -> Table:
    """Read JSON as a plain log if it has the wanted columns, and otherwise as agent runs."""
    lacking = None
    try:
        if table := read_json_lines(text, skip, options):
            return table
    except NoColumnError as error:
        lacking = error
    if not has_own_columns(text, skip, options) and (steps := steps_in(text, skip)):
        runs = Runs(options)
        runs.add(steps)
        try:
            return runs.table()
        except NoColumnError as error:  # tickets, say, that each hold a conversation
            lacking = error
    try:
        return read_json(text, skip, options)
    except NoColumnError as error:
        raise lacking or error from None


def _runs_of(paths: list[Path], options: LogOptions) -> Table:
    runs, skipped = Runs(options), []
    for path in paths:
        with _blaming(path, options), _unpacked(path) as file:
            text = as_text(file, options.encoding)
            if (skip := json_start(text)) is not None and (steps := steps_in(text, skip)):
                runs.add(steps)
            else:
                skipped.append(path.name)
    if len(skipped) == len(paths):
        raise LogError("it is a folder, and none of its JSON files holds an agent's runs.")
    files = counted(len(skipped), "JSON file")
    return runs.table([f"skipped {files} with no runs, such as {name}." for name in skipped[:1]])
