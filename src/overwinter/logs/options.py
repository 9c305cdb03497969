"""The options for reading a log."""

from dataclasses import dataclass
from typing import ClassVar

from overwinter.tables.families import FamilyOptions
from overwinter.tables.families import SeveralFamilies as SeveralFamilies
from overwinter.tables.log_file import TimeFormat as TimeFormat

# The options that apply to a log whose texts are only embedded, and not replayed.
OF_TEXTS = (
    *("text_column", "answer_column", "answer_separator", "embedder"),
    *("time_column", "time_format", "encoding", "sheet", "last"),
)


@dataclass(frozen=True, kw_only=True)
class LogOptions(FamilyOptions):
    named_by: ClassVar[str] = "family_column"  # the option that names the main column
    also: tuple[tuple[str, str], ...] = ()  # further columns, each after the option that names it

    @property
    def other_columns(self) -> dict[str, str]:
        return dict(self.also)

    @property
    def optional_columns(self) -> list[str]:
        """The columns that are read as empty if the log lacks them."""
        return []

    @property
    def list_columns(self) -> list[str]:
        """The columns in which a list stays a list."""
        return [] if self.named_by == "text_column" else [self.family_column]

    @property
    def column_names(self) -> list[str]:
        """The names of all required columns."""
        names = [self.family_column, self.time_column, *self.other_columns.values()]
        return [name for name in names if name and name not in self.optional_columns]


def option(name: str) -> str:
    """An option's name for a message: as a study file's key, and as a flag if it has one."""
    has_flag = hasattr(LogOptions, name) or name.startswith(("text_", "answer_", "label_"))
    return f"`{name}` (--{name.replace('_', '-')})" if has_flag else f"`{name}`"
