"""Excel workbooks."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import islice
from typing import IO

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from overwinter.logs.fields import identity
from overwinter.logs.formats.grid import Grid
from overwinter.logs.options import LogOptions, option
from overwinter.logs.table import (
    HEADER_REACH,
    LogError,
    Table,
    header_rank,
    likeliest_header,
    listed,
)


def read_workbook(file: IO[bytes], options: LogOptions) -> Table:
    try:
        book = CalamineWorkbook.from_filelike(file)
        sheets = [book.get_sheet_by_name(name) for name in _sheet_names(book, options.sheet)]
    except CalamineError as error:
        raise LogError(
            f"cannot open it as a workbook ({error}). If it is a zip archive, unpack it first."
        ) from None
    headers = [(sheet, *_header(sheet, options)) for sheet in sheets if sheet.start]
    if not headers:
        raise LogError("it is empty.")
    best = max(header_rank(header, options) for _, _, header in headers)
    fitting = [each for each in headers if header_rank(each[2], options) == best]
    if best and len(fitting) > 1:
        names = listed(sheet.name for sheet, _, _ in fitting)
        raise LogError(f"several sheets hold a log: {names}. Name one with {option('sheet')}.")
    sheet, place, header = fitting[0]
    below = islice(enumerate(_rows(sheet), start=1), place + 1, None)
    return Grid(header, options).table(below, "row")


def _sheet_names(book: CalamineWorkbook, wanted: str | None) -> list[str]:
    names = [n for n in book.sheet_names if wanted is None or identity(n) == identity(wanted)]
    if not names:
        raise LogError(f"there is no sheet '{wanted}'. The sheets are: {listed(book.sheet_names)}.")
    return names


def _header(sheet: CalamineSheet, options: LogOptions) -> tuple[int, list[str]]:
    head = list(islice(_rows(sheet), HEADER_REACH))
    place = likeliest_header(head, options)
    return place, head[place]


def _rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    return ([_as_text(value) for value in row] for row in sheet.iter_rows())


def _as_text(value: object) -> str:
    """A cell as text, with dates in ISO form. Workbooks store 7 as 7.0, so that is undone."""
    if isinstance(value, timedelta):
        return f"PT{value.total_seconds():f}S"
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
