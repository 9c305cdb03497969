"""Plain text for a terminal. Nothing in it is markup, so a user's names stay as they are."""

import math
import textwrap
from collections.abc import Sequence

import numpy as np
from rich.cells import cell_len

from overwinter.advice.record import Estimate

_WIDTH = 96
_LONGEST_NAME, _QUOTED = 32, 78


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


def shortened(name: str) -> str:
    """Cut in the middle, since paths and ids tend to differ at their ends."""
    half = _LONGEST_NAME // 2 - 1
    return name if len(name) <= _LONGEST_NAME else f"{name[:half]}..{name[-half:]}"


def cut(text: str) -> str:
    """To the length of a quoted line."""
    return text if len(text) <= _QUOTED else f"{text[: _QUOTED - 3]}..."


def percent(share: float, most: float = 1) -> str:
    """Rounded down, so that a near miss never reads as the target. An interval may overshoot."""
    return "-" if math.isnan(share) else f"{int(100 * min(max(share, 0), most) + 1e-9)}%"


def points(difference: Estimate) -> str:
    mean, low, high = np.clip(difference, -1, 1) * 100
    interval = "" if math.isnan(low) else f" ({low:+z.1f} to {high:+z.1f})"
    return f"{mean:+z.1f} points{interval}"


def tell_notes(notes: Sequence[str]) -> str:
    return "\n".join(paragraph("Note:", note) for note in notes)
