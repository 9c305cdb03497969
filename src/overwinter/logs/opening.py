"""Open a log in any format as a table, and add the file's name to any error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import IO, Any, TypeVar, cast

from overwinter.logs.formats.delimited import read_delimited
from overwinter.logs.formats.json_text import is_json
from overwinter.logs.formats.records import has_own_columns, read_json, read_json_lines
from overwinter.logs.formats.text import as_text, from_start, unpacked
from overwinter.logs.options import LogOptions
from overwinter.logs.runs.finding import INDEX_START, exports_in, indexed, steps_in
from overwinter.logs.runs.gathering import Runs
from overwinter.logs.table import (
    HEADER_REACH,
    LogError,
    NoColumnError,
    Table,
    counted,
    naming_errors,
)

_PARQUET = b"PAR1"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_ARCHIVES = (b"BZh9", b"\xfd7zX", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf")
_JSON_LINES = ('{"', '[{"', "{\n", "[\n")

T = TypeVar("T")
Options = TypeVar("Options", bound=LogOptions)


def parsed(path: Path, options: Options, parse: Callable[[Table, Options], T]) -> T:
    """Parse a file or a folder into a dataclass with `notes`. It is cached until a file changes."""
    with naming_errors(path):
        statuses = map(Path.stat, exports_in(path) if path.is_dir() else [path])
        version = tuple((each.st_ino, each.st_size, each.st_ctime_ns) for each in statuses)
    return cast(T, _parsed(path, options, parse, version))


def holds_runs(path: Path, encoding: str | None = None) -> bool:
    """Whether a file, or any in a folder, is an export of an agent's runs."""
    for each in exports_in(path) if path.is_dir() else [path]:
        with naming_errors(each), unpacked(each) as file:
            if file.peek(4).startswith((_PARQUET, *_WORKBOOKS, *_OTHER_ARCHIVES)):
                continue
            with as_text(file, encoding) as text, suppress(LogError, RecursionError):
                if is_json(text) and steps_in(text):
                    return True
    return False


@lru_cache(maxsize=32)
def _parsed(path: Path, options: LogOptions, parse: Callable[..., Any], _version: object) -> object:
    with naming_errors(path), _opened(path, options) as table, naming_errors(path, table.noun):
        log = parse(table, options)
    return replace(log, notes=tuple(f"{path.name}: {note}" for note in log.notes))


@contextmanager
def _opened(path: Path, options: LogOptions) -> Iterator[Table]:
    """The format is found from the content, since file names often mislead."""
    if path.is_dir():
        yield _runs_of(exports_in(path), options)
        return
    with unpacked(path) as file:
        start = file.peek(len(INDEX_START))
        if start.startswith(_OTHER_ARCHIVES):
            raise LogError("it is compressed, and not with gzip. Unpack it first.")
        if start.startswith(INDEX_START):
            yield _runs_of(indexed(path), options)
        elif start.startswith(_PARQUET):
            from overwinter.logs.formats.parquet import read_parquet

            yield read_parquet(file, options)
        elif start.startswith(_WORKBOOKS):
            from overwinter.logs.formats.workbook import read_workbook

            yield read_workbook(file, options)
        else:
            with as_text(file, options.encoding) as text:
                yield _json_table(text, options) if is_json(text) else _text_table(text, options)


def _text_table(text: IO[str], options: LogOptions) -> Table:
    try:
        return read_delimited(text, options)
    except NoColumnError:
        head = islice(from_start(text), HEADER_REACH)
        line = next((n for n, each in enumerate(head, 1) if each.startswith(_JSON_LINES)), None)
        if line is None:
            raise
        raise NoColumnError(
            "JSON seems to start here. Delete what stands above it.", line
        ) from None


def _json_table(text: IO[str], options: LogOptions) -> Table:
    """Read JSON as a plain log if it has the wanted columns, and otherwise as agent runs."""
    with suppress(NoColumnError):
        if table := read_json_lines(text, options):
            return table
    if has_own_columns(text, options) or not (steps := steps_in(text)):
        return read_json(text, options)
    runs = Runs(options)
    runs.add(steps)
    try:
        return runs.table()
    except NoColumnError:
        with suppress(NoColumnError):  # tickets, say, that each hold a conversation
            return read_json(text, options)
        raise


def _runs_of(paths: list[Path], options: LogOptions) -> Table:
    runs, skipped = Runs(options), []
    for path in paths:
        with naming_errors(path), unpacked(path) as file, as_text(file, options.encoding) as text:
            if is_json(text) and (steps := steps_in(text)):
                runs.add(steps)
            else:
                skipped.append(path.name)
    if len(skipped) == len(paths):
        raise LogError("it is a folder, and none of its JSON files holds an agent's runs.")
    files = counted(len(skipped), "JSON file")
    return runs.table([f"skipped {files} with no runs, such as {name}." for name in skipped[:1]])
