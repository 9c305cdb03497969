"""The options for reading a log."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from overwinter.bounds import Count, Positive

TimeFormat = Literal["day_first", "month_first", "year_first", "days", "seconds", "milliseconds"]
SeveralFamilies = Literal["first", "each"]

# The options that apply to a log whose texts are only embedded, and not replayed.
OF_TEXTS = (
    *("text_column", "answer_column", "answer_separator", "embedder"),
    *("time_column", "time_format", "encoding", "sheet", "last"),
)


@dataclass(frozen=True, kw_only=True)
class LogOptions:
    named_by: ClassVar[str] = "family_column"  # the option that names the main column
    takes_lists: ClassVar[bool] = True  # whether a list in that column stays a list

    family_column: str = "family"
    family_separator: str | None = None  # between several families in one cell
    several_families: SeveralFamilies = "first"  # or "each", which makes a task of each
    time_column: str | None = None  # by default `time`, if there is such a column
    time_format: TimeFormat | None = None
    encoding: str | None = None
    sheet: str | None = None
    tasks_per_day: Positive = 5  # the pace of a log that has no times
    last: Count | None = None  # keep only this many of the latest tasks

    @property
    def other_columns(self) -> dict[str, str]:
        """Further required columns, keyed by the option that names each."""
        return {}

    @property
    def column_names(self) -> list[str]:
        """The names of all required columns."""
        return [*filter(None, [self.family_column, self.time_column, *self.other_columns.values()])]


def option(name: str) -> str:
    """An option's name for a message: as a study file's key, and as a flag if it has one."""
    has_flag = hasattr(LogOptions, name) or name.startswith(("text_", "answer_", "label_"))
    return f"`{name}` (--{name.replace('_', '-')})" if has_flag else f"`{name}`"
