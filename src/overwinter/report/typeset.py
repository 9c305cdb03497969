"""Tables of plain text, set as Markdown, LaTeX or CSV so that the text stays text."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

_GREEK = {
    letter: unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
}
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
    **{letter: rf"$\{name}$" for letter, name in _GREEK.items()},
    "†": r"\dag{}",
    "‡": r"\ddag{}",
    # LaTeX would read a `[` or `*` at the start of a row as an option of the line break before it.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "\n": " ",
    '"': "''",
}

_CHARACTERS_A_LINE, _SMALL_CHARACTERS_A_LINE = 66, 84  # of LaTeX's `article`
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


def latex_text(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in text)


def as_latex(table: Table) -> str:
    """A table that is too wide for a page gets a smaller font, and its cells wrap."""
    columns = list(zip(table.header, *table.rows, strict=True))
    is_wide = sum(max(map(len, column)) + 2 for column in columns) > _CHARACTERS_A_LINE
    kinds, start = ["l"] * len(columns), ""
    if is_wide:
        shares = _shares_of_a_line(columns)
        kinds = [rf"p{{\dimexpr{share:.3f}\linewidth-2\tabcolsep}}" for share in shares]
        start = r"\raggedright\hspace{0pt}"
    header, *rows = (
        " & ".join(start + latex_text(cell) for cell in row) + r" \tabularnewline"
        for row in (table.header, *table.rows)
    )
    lines = [
        r"% Needs \usepackage{booktabs}, and for scripts other than Latin, LuaLaTeX with a font.",
        r"\begin{minipage}{\linewidth}",
        *([r"\scriptsize\setlength{\tabcolsep}{3pt}"] if is_wide else []),
        rf"\begin{{tabular}}{{{''.join(kinds)}}}",
        *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
        r"\end{tabular}\par\smallskip",
        rf"\raggedright\footnotesize {latex_text(table.note)}",
        r"\end{minipage}",
    ]
    return "\n".join([*lines, ""])


def _shares_of_a_line(columns: Sequence[Sequence[str]]) -> list[float]:
    """Each column gets room for its longest word. What is left goes to those with long cells."""
    least = [3 + max(map(len, ["", *" ".join(column).split()])) for column in columns]
    longest = [max(map(len, column)) for column in columns]
    spare = max(_SMALL_CHARACTERS_A_LINE - sum(least), 0) / sum(longest)
    widths = [one + spare * other for one, other in zip(least, longest, strict=True)]
    return [0.995 * width / sum(widths) for width in widths]  # rounding must not add up to over 1


TYPESETTERS = {".md": as_markdown, ".tex": as_latex}
TEXT_SETTERS = {".md": markdown_text, ".tex": latex_text}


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
