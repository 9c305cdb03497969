"""Tables of plain text, set as Markdown or LaTeX so that the text stays text."""

import re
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
