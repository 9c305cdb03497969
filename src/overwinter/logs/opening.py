"""Open a log in any format as a table, and add the file's name to any error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar, cast

from overwinter.logs.fields import identity
from overwinter.logs.formats.delimited import delimited_source
from overwinter.logs.formats.grid import RUN_COLUMNS
from overwinter.logs.formats.json_text import is_json
from overwinter.logs.formats.records import json_source
from overwinter.logs.formats.text import EncodingError, as_text, unpacked
from overwinter.logs.options import LogOptions
from overwinter.logs.runs.finding import EXPORTS, exports_in, has_steps, indexed, is_index, steps_in
from overwinter.logs.runs.gathering import Runs
from overwinter.logs.table import (
    EmptyError,
    LogError,
    NoColumnError,
    Source,
    Table,
    counted,
    naming_errors,
    table_of,
)

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_ARCHIVES = (b"BZh9", b"\xfd7zX", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf")
_JSON_SHAPES = (
    " The known shapes of JSON are objects on lines, in an array, or in an array under a key such "
    "as 'data' or 'results', and a table from pandas. For another key, put it before the column's "
    "name, as in 'calls.queue'."
)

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
        with naming_errors(each):
            try:
                with _source(each, LogOptions(encoding=encoding)) as source:
                    if _has_runs(source):
                        return True
            except LogError as error:  # which is raised again if the file is read
                if isinstance(error, EncodingError):
                    raise
    return False


@lru_cache(maxsize=32)
def _parsed(path: Path, options: LogOptions, parse: Callable[..., Any], _version: object) -> object:
    with naming_errors(path), _opened(path, options) as table, naming_errors(path, table.noun):
        log = parse(table, options)
    return replace(log, notes=tuple(f"{path.name}: {note}" for note in log.notes))


@contextmanager
def _opened(path: Path, options: LogOptions) -> Iterator[Table]:
    if path.is_dir() or (path.is_file() and is_index(path)):
        yield _runs_of(exports_in(path) if path.is_dir() else indexed(path), options)
    else:
        with _source(path, options) as source:
            yield _table(source, options)


@contextmanager
def _source(path: Path, options: LogOptions) -> Iterator[Source]:
    """The format is found from the content, since file names often mislead."""
    with unpacked(path) as file:
        start = file.peek(4)
        if start.startswith(_OTHER_ARCHIVES):
            raise LogError("it is compressed, and not with gzip. Unpack it first.")
        if start.startswith(b"PAR1"):
            from overwinter.logs.formats.parquet import parquet_source

            yield parquet_source(file, options)
        elif start.startswith(_WORKBOOKS):
            from overwinter.logs.formats.workbook import workbook_source

            yield workbook_source(file, options)
        else:
            with as_text(file, options.encoding) as text:
                yield (json_source if is_json(text) else delimited_source)(text, options)


def _table(source: Source, options: LogOptions) -> Table:
    """Read a file as a plain log if it has the wanted columns, and otherwise as an agent's runs."""
    if source.runs_first and _has_runs(source):
        with suppress(NoColumnError):  # they may be tickets that each hold a conversation
            return Runs(options).add(steps_in(source.values())).table()
    try:
        return table_of(source, options)
    except NoColumnError as error:
        if _has_runs(source):
            return Runs(options).add(steps_in(source.values())).table()
        if source.header and not RUN_COLUMNS & set(map(identity, source.header)):
            raise
        shapes = "" if source.header else _JSON_SHAPES
        raise NoColumnError(f"{error}{shapes} The known runs are from {EXPORTS}.") from None


def _has_runs(source: Source) -> bool:
    try:
        return has_steps(source.values())
    except LogError:
        if source.header:  # the rows of a table that is no export may be anyhow
            return False
        raise


def _runs_of(paths: list[Path], options: LogOptions) -> Table:
    runs, skipped = Runs(options), []
    for path in paths:
        with (
            naming_errors(path),
            suppress(EmptyError, NoColumnError),
            _source(path, options) as source,
        ):
            if _has_runs(source):
                runs.add(steps_in(source.values()))
                continue
        skipped.append(path.name)
    if len(skipped) == len(paths):
        raise LogError(f"it is a folder, and none of its files holds runs from {EXPORTS}.")
    files = counted(len(skipped), "file")
    return runs.table([f"skipped {files} with no runs, such as {name}." for name in skipped[:1]])
