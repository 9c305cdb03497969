"""A log of texts alone."""

from dataclasses import dataclass

from overwinter.tables.log_file import LogTable


@dataclass(frozen=True, eq=False)
class TextLog(LogTable):
    reader = "overwinter.logs.for_worlds:texts"

    texts: tuple[str, ...]  # oldest first
