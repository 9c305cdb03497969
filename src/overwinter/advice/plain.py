"""Plain text for a terminal. Nothing in it is markup, so a user's names stay as they are."""

import textwrap
from collections.abc import Sequence

from rich.cells import cell_len

_WIDTH = 96
_LONGEST_NAME = 32


def paragraph(*sentences: str) -> str:
    text = " ".join(filter(None, sentences))
    return textwrap.fill(text, _WIDTH, break_long_words=False, break_on_hyphens=False)


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """The first column is set to the left, and the others to the right."""
    widths = [max(map(cell_len, column)) for column in zip(header, *rows, strict=True)]

    def line(cells: Sequence[str]) -> str:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(cells, widths, strict=True)]
        rest = (gap + cell for gap, cell in zip(gaps[1:], cells[1:], strict=True))
        return "  ".join(["", cells[0] + gaps[0], *rest]).rstrip()

    return "\n".join(map(line, [header, *rows]))


def counted(count: float, noun: str, plural: str = "") -> str:
    return f"{count:,.0f} {noun if round(count) == 1 else plural or noun + 's'}"


def shortened(name: str) -> str:
    """Cut in the middle, since paths and ids tend to differ at their ends."""
    half = _LONGEST_NAME // 2 - 1
    return name if len(name) <= _LONGEST_NAME else f"{name[:half]}..{name[-half:]}"
