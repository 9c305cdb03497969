"""CSV, TSV and their like."""

import csv
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import IO, Any

from overwinter.logs.formats.grid import Grid
from overwinter.logs.formats.text import from_start
from overwinter.logs.options import LogOptions
from overwinter.logs.table import (
    HEADER_REACH,
    LogError,
    Table,
    check_size,
    header_rank,
    likeliest_header,
)
from overwinter.streams import stream

_SEPARATORS = "\t,;|"  # the tab comes first, so that a file of one column may contain the others
_LONGEST_FIELD = 2**27  # a log may carry whole transcripts, and the default is 128 KB


def read_delimited(file: IO[str], options: LogOptions) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_FIELD))
    head = list(islice(from_start(file), HEADER_REACH))
    if not any(line.strip() for line in head):
        raise LogError("it is empty.")
    skip, separator = _find_header(head, options)
    # Check the header line on its own first. Otherwise a file that is not a log would get a
    # misleading error about its quotes.
    Grid(_split(head[skip], separator), replace(options, time_column=None))
    dialect: dict[str, Any] = {"delimiter": separator, "skipinitialspace": True, "strict": True}

    def rows() -> Iterator[tuple[int, list[str]]]:
        return _numbered(islice(from_start(file), skip, None), skip, dialect)

    grid = Grid(next(rows())[1], options)
    try:
        _check_size(islice(from_start(file), skip, None), dialect)
    except csv.Error:
        # Many tab-separated files never quote, and so may have a lone quote in their text.
        if separator == "\t" and '"' not in head[skip]:
            dialect["quoting"] = csv.QUOTE_NONE
    return grid.table(islice(rows(), 1, None), "line")


def _find_header(head: list[str], options: LogOptions) -> tuple[int, str]:
    """Return the header's line and separator.

    Each line is split on its own, since a title above the header may have an unpaired quote.
    """

    def best(separators: str) -> tuple[int, int, str]:
        tried = [(place, separator) for place in range(len(head)) for separator in separators]
        rows = [_split(head[place], separator) for place, separator in tried]
        likeliest = likeliest_header(rows, options)
        return header_rank(rows[likeliest], options), *tried[likeliest]

    usual = best(_SEPARATORS)
    # Spaces are a last resort, or a title such as "Tickets by family" would pass for a header.
    if usual[0] == 0 and (spaced := best(" "))[0] == 2:
        return spaced[1:]
    return usual[1:]


def _split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _check_size(lines: Iterator[str], dialect: dict[str, Any]) -> None:
    """Count the rows in a quick first pass, so that a log that is too long is refused early."""
    rows = filter(any, csv.reader(lines, **dialect))
    if next(islice(rows, stream.MOST_TASKS + 1, None), None):
        check_size(stream.MOST_TASKS + 1)


def _numbered(
    lines: Iterator[str], skip: int, dialect: dict[str, Any]
) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, **dialect)
    start = skip + 1
    try:
        for cells in reader:
            yield start, cells
            start = skip + reader.line_num + 1
    except csv.Error as error:
        raise LogError(
            f"the quotes in this row do not pair up ({error}). "
            'Within quoted text, a quote is written twice: "".',
            start,
        ) from None
