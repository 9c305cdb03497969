"""CSV, TSV and their like."""

import csv
from collections import deque
from itertools import islice
from typing import IO, Any

from overwinter.logs.formats.grid import Numbered, grid_source, header_rank
from overwinter.logs.formats.text import from_start
from overwinter.logs.options import LogOptions
from overwinter.logs.table import (
    HEADER_REACH,
    EmptyError,
    LogError,
    NoColumnError,
    Source,
    count_up_to_limit,
)

_SEPARATORS = "\t,;|"  # the tab comes first, so that a file of one column may contain the others
_LONGEST_FIELD = 2**27  # a log may carry whole transcripts, and the default is 128 KB
_JSON_STARTS = ('{"', '[{"', "{\n", "[\n")


def delimited_source(file: IO[str], options: LogOptions) -> Source:
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_FIELD))
    head = list(islice(from_start(file), HEADER_REACH))
    skip, separator = _find_header(head, options)
    dialect: dict[str, Any] = {"delimiter": separator, "skipinitialspace": True}

    def rows() -> Numbered:
        reader = csv.reader(islice(from_start(file), skip, None), strict=True, **dialect)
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

    # Many tab-separated files never quote, and so may have a lone quote in their text.
    if separator == "\t" and '"' not in head[skip]:
        try:
            deque(rows(), maxlen=0)
        except LogError:
            dialect["quoting"] = csv.QUOTE_NONE
    # Not strictly, or a file that is not a log would get a misleading error about its quotes.
    header = next(csv.reader(islice(from_start(file), skip, None), strict=False, **dialect))
    return grid_source(
        header,
        lambda: islice(rows(), 1, None),
        lambda: count_up_to_limit(cells for _, cells in islice(rows(), 1, None) if any(cells)),
        "line",
        options,
    )


def _find_header(head: list[str], options: LogOptions) -> tuple[int, str]:
    """Return the header's line and separator.

    Each line is split on its own, since a title above the header may have an unpaired quote.
    """
    if not any(map(str.strip, head)):
        raise EmptyError

    def best(separators: str) -> tuple[tuple[int, bool, int], int, str]:
        ways = (
            (header_rank(row, options), place, separator)
            for place, line in enumerate(head)
            for separator in separators
            for row in csv.reader([line], delimiter=separator, skipinitialspace=True)
        )
        return max(ways, key=lambda way: way[0])

    if any((usual := best(_SEPARATORS))[0][:2]):
        return usual[1:]
    for number, line in enumerate(head, start=1):
        if line.startswith(_JSON_STARTS):
            raise NoColumnError("JSON seems to start here. Delete what stands above it.", number)
    # Spaces are a last resort, or a title such as "Tickets by family" would pass for a header.
    return spaced[1:] if (spaced := best(" "))[0][0] == 2 else usual[1:]
