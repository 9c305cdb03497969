"""Rows of cells below a header, as CSV files and workbooks have them."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

from overwinter.logs.fields import decoded, identity, labels_in, look_up, tidy
from overwinter.logs.options import LogOptions
from overwinter.logs.table import (
    LogError,
    NoColumnError,
    Row,
    Table,
    as_cell,
    counted,
    find_columns,
)
from overwinter.logs.times import is_time

Numbered = Iterable[tuple[int, list[str]]]

_FOOTER_REACH = 10  # rows
_STAMP = r"(?:report )?(?:generated|exported|printed|downloaded)(?: (?:at|on|by|from))?:?"
_FOOTER = re.compile(
    rf"\(?\d[\d,]* (?:rows?|row\(s\)|records?)\b.{{0,20}}|{_STAMP} .*\d.*|# .*|page \d+ of \d+"
    r"|(?:grand )?total\b.{0,12}[: (]\d.{0,20}|[-=* ]*end of (?:report|file|export)[-=* ]*",
    re.IGNORECASE,
)
_AMOUNT = re.compile(r"[\d., ]+")
_RULE = re.compile(r"[-+=: ]{5,}")  # as SQL shells and Markdown draw below the header
_FOOTER_LABEL = re.compile(rf"(?:grand )?totals?:?|sum|count|{_STAMP}", re.IGNORECASE)


class Grid:
    """Finds the wanted columns under a header, and reads their cells.

    A column may be repeated, as Jira repeats `Labels`, or be a field inside a cell of JSON.
    """

    def __init__(self, header: list[str], options: LogOptions) -> None:
        self._header = header
        self._notes: list[str] = []
        # Source columns, and a JSON field in them.
        self._sources: dict[int, tuple[list[int], str]] = {}
        names = list(header)
        for name in (options.family_column, *options.other_columns.values()):
            if len(places := [p for p, each in enumerate(names) if each == name]) != 1:
                places = [p for p, each in enumerate(names) if identity(each) == identity(name)]
            if len(places) > 1:
                self._sources[places[0]] = places, ""
                names = ["" if place in places[1:] else each for place, each in enumerate(names)]
        for name in options.column_names:
            outer, _, inner = identity(name).partition(".")
            known = list(map(identity, names))
            if inner and outer in known and identity(name) not in known:
                self._sources[len(names)] = [known.index(outer)], inner
                names.append(name)
        for name in options.optional_columns:
            if identity(name) not in map(identity, names):
                self._sources[len(names)] = [], ""
                names.append(name)
        self._columns = find_columns(names, options)

    def table(self, numbered: Numbered, noun: str) -> Table:
        return Table(self._columns, self._rows(numbered), self._notes, noun)

    def _rows(self, numbered: Numbered) -> Iterator[Row]:
        header, (names, family, time, others, _) = self._header, self._columns
        width = len(header)
        unseen = {place for place, (_, inner) in self._sources.items() if inner}
        for number, cells in self._above_footer(numbered):
            if len(cells) != width:
                if any(cell.strip() for cell in cells[width:]):
                    raise LogError(
                        f"this row has {len(cells)} fields, and the header has {width}. "
                        "Put quotes around any text that has the separator in it.",
                        number,
                    )
                cells = cells[:width] + [""] * (width - len(cells))
            if width > 1 and cells[1] == header[1] and self._is_header(cells):
                continue  # where two exports were joined
            if self._sources:
                cells = self._completed(cells, number)
                unseen = {place for place in unseen if not cells[place]}
            rest = [cells[place] for place in others] if others else ()
            yield number, cells[family], "" if time is None else cells[time], rest
        for place in unseen:
            raise NoColumnError(f"there is no column '{names[place]}', nor such a field in JSON.")

    def _is_header(self, cells: list[str]) -> bool:
        """Whether a row repeats the header. Its first cell may start with a byte-order mark."""
        return cells[1:] == self._header[1:] and tidy(cells[0]).strip('"') == tidy(self._header[0])

    def _completed(self, cells: list[str], number: int) -> list[str]:
        columns = self._columns
        whole = cells + [""] * (len(columns.header) - len(cells))
        for place, (sources, inner) in self._sources.items():
            filled = [cells[source] for source in sources if cells[source].strip()]
            if inner:
                value = look_up(decoded(filled[0]), inner) if filled else None
            elif place in columns.lists:
                value = [label for cell in filled for label in labels_in(cell, None)]
            else:
                value = filled
            whole[place] = as_cell(value, place, columns, number)
        return whole

    def _above_footer(self, numbered: Numbered) -> Numbered:
        """Yield the rows, without blank ones or a footer.

        The last few rows are held back until the end of the file shows whether they are a footer.
        """
        rows = (row for row in numbered if any(map(str.strip, row[1])))
        held = deque(islice(rows, _FOOTER_REACH))
        if held and _RULE.fullmatch("".join(held[0][1])):
            held.popleft()
        for row in rows:
            yield held.popleft()
            held.append(row)
        footer = []
        while len(held) > 1 and self._is_footer(held[-1][1]):
            footer.append(tidy(" ".join(held.pop()[1])))
        if footer:
            size = counted(len(footer), "row")
            self._notes.append(f"skipped a footer of {size}, from '{footer[-1]:.60}'.")
        yield from held

    def _is_footer(self, cells: list[str]) -> bool:
        first, *rest = (tidy(cell) for cell in cells if cell.strip())
        time = self._columns.time
        if time is None or time >= len(self._header):
            if rest:
                return bool(_FOOTER_LABEL.fullmatch(first)) and all(c[:1].isdigit() for c in rest)
            return bool(_FOOTER.fullmatch(first))
        if time < len(cells) and is_time(cells[time]):
            return len(rest) == 1 and bool(re.fullmatch(rf"{_STAMP}(?<=[tn:])", first, re.I))
        if _FOOTER_LABEL.fullmatch(first) or _FOOTER.fullmatch(" ".join([first, *rest])):
            return True
        # A remark alone in the first column, or totals in any language.
        is_remark = bool(cells[0].strip()) and not first[:1].isdigit()
        return is_remark and all(map(_AMOUNT.fullmatch, rest)) and not (rest and time)
