"""Rows of cells below a header, as CSV files and workbooks have them."""

import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from overwinter.logs.fields import identity, is_unset, tidy
from overwinter.logs.options import LogOptions
from overwinter.logs.table import LogError, Records, Source, counted
from overwinter.logs.times import is_time

Numbered = Iterable[tuple[int, list[str]]]

# A table of an agent's runs has one of these, and may have none of the wanted columns.
RUN_COLUMNS = {"context.trace_id", "trace_id", "traceid", "input", "messages"}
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


def header_rank(row: Sequence[str], options: LogOptions) -> tuple[int, bool, int]:
    """Rank a row as a header. First comes 2 if it names the family and time, or 1 if the family."""
    names, family = {identity(cell[:200]) for cell in row}, identity(options.family_column)
    has_family = family in names or family.partition(".")[0] in names
    has_time = identity(options.time_column or "time") in names
    filled = sum(bool(cell.strip()) for cell in row)
    return has_family * (1 + has_time), bool(names & RUN_COLUMNS), filled


def grid_source(
    header: list[str],
    rows: Callable[[], Numbered],
    size: Callable[[], int],
    noun: str,
    options: LogOptions,
) -> Source:
    """A column that is repeated, as Jira repeats `Labels`, gives a list."""
    notes: list[str] = []
    repeated = [name for name, count in Counter(header).items() if name and count > 1]
    names, wanted = list(map(identity, header)), identity(options.time_column or "time")
    time, width = names.index(wanted) if wanted in names else None, len(header)

    def records() -> Records:
        for number, cells in _above_footer(rows(), time, notes):
            if len(cells) > width and any(map(str.strip, cells[width:])):
                raise LogError(
                    f"this row has {len(cells)} fields, and the header has {width}. "
                    "Put quotes around any text that has the separator in it.",
                    number,
                )
            # Where two exports were joined, the header comes again, maybe after a byte-order mark.
            is_like_header = width > 1 and cells[1:width] == header[1:]
            if is_like_header and tidy(cells[0]).strip('"') == tidy(header[0]):
                continue
            record: dict[str, Any] = dict(zip(header, cells, strict=False))
            for name in repeated:
                pairs = zip(header, cells, strict=False)
                record[name] = [cell for each, cell in pairs if each == name and cell.strip()]
            yield number, record

    def values() -> Iterator[dict[str, Any]]:
        keys = {name: tidy(name) if tidy(name)[:1].islower() else identity(name) for name in header}
        for _, record in records():
            yield {keys[name]: None if is_unset(str(v)) else v for name, v in record.items()}

    return Source(records, size, noun, values, header, notes)


def _above_footer(numbered: Numbered, time: int | None, notes: list[str]) -> Numbered:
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
    while len(held) > 1 and _is_footer(held[-1][1], time):
        footer.append(tidy(" ".join(held.pop()[1])))
    if footer:
        notes[:] = [f"skipped a footer of {counted(len(footer), 'row')}, from '{footer[-1]:.60}'."]
    yield from held


def _is_footer(cells: list[str], time: int | None) -> bool:
    first, *rest = (tidy(cell) for cell in cells if cell.strip())
    if time is None:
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
