"""A log's free text, oldest first. It needs no answers or families."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from overwinter.arrays import Floats
from overwinter.logs.fields import is_unset, tidy
from overwinter.logs.opening import parsed
from overwinter.logs.options import LogOptions
from overwinter.logs.table import Table
from overwinter.logs.tasks import Tasks

_LONGEST = 4000  # characters; an embedder reads less than this
_NO_TEXT = "left out {rows} with no text {first}."


class _Options(LogOptions):
    named_by = "text_column"  # which is read as if it were the family column


@dataclass(frozen=True, eq=False)
class Texts:
    texts: tuple[str, ...]
    day: Floats
    others: dict[str, tuple[str, ...]]  # the cells of any more columns, by their setting
    has_times: bool
    start: np.datetime64 | None  # the date of day 0, if the times are dates
    notes: tuple[str, ...]
    empty_rows: int

    def __len__(self) -> int:
        return len(self.texts)


def read_texts(path: Path, text_column: str = "text", **options: Any) -> Texts:
    """Read the texts of any log or folder of runs. A missing column raises `MissingColumnError`.

    `options` are those of `LogOptions`. Any other asks for a column, as `answer_column="tools"`.
    """
    also = tuple((key, options.pop(key)) for key in [*options] if not hasattr(LogOptions, key))
    return parsed(path, _Options(family_column=text_column, also=also, **options), _texts)


def _texts(table: Table, options: LogOptions) -> Texts:
    tasks = Tasks[tuple[str, ...]](table, options)
    for place, written, time, rest in table.rows:
        if is_unset(written) or not (text := tidy(written)[:_LONGEST]):
            tasks.remark(_NO_TEXT, place)
        else:
            tasks.add((text, *rest), place, time)
    rows, (day, has_times, start, notes) = tasks.in_order("any text")
    texts, *columns = zip(*rows, strict=True)
    others = dict(zip(options.other_columns, columns, strict=True))
    return Texts(
        texts, day, others, has_times, start, (*table.notes, *notes), tasks.remarks[_NO_TEXT]
    )
