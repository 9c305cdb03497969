"""Tables of plain text, set as Markdown, LaTeX or CSV so that the text stays text."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

_LATEX = {
    **{character: "\\" + character for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": "$<$",
    ">": "$>$",
    "|": "$|$",
    "±": r"$\pm$",
    "≥": r"$\geq$",
    "≤": r"$\leq$",
    "†": r"\dag{}",
    "‡": r"\ddag{}",
    # LaTeX would read a `[` or `*` at the start of a row as an option of the line break before it.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "\n": " ",
}

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


class Table(NamedTuple):
    header: list[str]
    rows: list[list[str]]
    note: str


def markdown_text(text: object) -> str:
    """Escapes only what Markdown would act on, so that a name like `skills_first` stays plain."""
    special = r"[\\`*|$~&]|<(?! )|(?<![^\W_])_|_(?![^\W_])|\](?=[(\[:])"
    return re.sub(special, lambda found: "\\" + found[0], " ".join(str(text).split()))


def as_markdown(table: Table) -> str:
    rows = [[markdown_text(cell) for cell in row] for row in (table.header, *table.rows)]
    rows.insert(1, ["---"] * len(table.header))
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([*lines, "", markdown_text(table.note), ""])


def as_latex(table: Table) -> str:
    def escaped(text: str) -> str:
        return "".join(_LATEX.get(character, character) for character in text)

    header, *rows = (" & ".join(map(escaped, row)) + r" \\" for row in (table.header, *table.rows))
    note = rf"\multicolumn{{{len(table.header)}}}{{l}}{{\footnotesize {escaped(table.note)}}} \\"
    lines = [
        r"% Needs \usepackage{booktabs}.",
        rf"\begin{{tabular}}{{{'l' * len(table.header)}}}",
        *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule", note),
        r"\end{tabular}",
    ]
    return "\n".join([*lines, ""])


TYPESETTERS = {".md": as_markdown, ".tex": as_latex}


def as_csv(header: Sequence[object], rows: Iterable[Iterable[object]]) -> str:
    """CSV text in which a spreadsheet finds no formula to run."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_cell, row) for row in (header, *rows))
    return text.getvalue()


def unescaped(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and cell[1:].startswith(_FORMULA_STARTS) else cell


def _cell(value: object) -> object:
    if isinstance(value, float):
        # Rounded, so that a committed file does not change with a machine's last bits.
        return "" if math.isnan(value) else f"{round(value, 12):z.7g}"
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value
