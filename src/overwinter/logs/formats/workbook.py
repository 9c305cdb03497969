"""Excel workbooks."""

from itertools import islice
from typing import IO

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from overwinter.logs.fields import as_written, identity
from overwinter.logs.formats.grid import Numbered, grid_source, header_rank
from overwinter.logs.options import LogOptions, option
from overwinter.logs.table import HEADER_REACH, EmptyError, LogError, Source, listed


def workbook_source(file: IO[bytes], options: LogOptions) -> Source:
    wanted = options.sheet
    try:
        book = CalamineWorkbook.from_filelike(file)
        names = [n for n in book.sheet_names if wanted is None or identity(n) == identity(wanted)]
        sheets = [sheet for sheet in map(book.get_sheet_by_name, names) if sheet.start]
    except CalamineError as error:
        raise LogError(
            f"cannot open it as a workbook ({error}). If it is a zip archive, unpack it first."
        ) from None
    if not names:
        raise LogError(f"there is no sheet '{wanted}'. The sheets are: {listed(book.sheet_names)}.")
    if not sheets:
        raise EmptyError
    head = [
        (header_rank(row, options), sheet, number, row)
        for sheet in sheets
        for number, row in islice(_rows(sheet), HEADER_REACH)
    ]
    best, sheet, number, header = max(head, key=lambda each: each[0])
    fitting = {each.name: None for rank, each, _, _ in head if rank[0] == best[0] > 0}
    if len(fitting) > 1:
        raise LogError(
            f"several sheets hold a log: {listed(fitting)}. Name one with {option('sheet')}."
        )
    return grid_source(
        header, lambda: islice(_rows(sheet), number, None), lambda: sheet.height, "row", options
    )


def _rows(sheet: CalamineSheet) -> Numbered:
    return enumerate((list(map(as_written, row)) for row in sheet.iter_rows()), start=1)
