"""Decide whether two spellings are the same name, and whether a cell means "not set"."""

import re
import unicodedata

# Colour codes, control characters and zero-width marks, which nobody sees in a name.
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f-\x9f\u200b\u200e\u200f\ufeff]")
_UNSET = {"\\N", "NULL", "(null)", "<null>", "[NULL]", "<NA>", "<nil>", "(not set)", "(blank)"}
_UNSET |= {"(empty)", "#N/A", "#NULL!", "#REF!", "#VALUE!", "#NAME?"}
_DOUBTFUL = {"na", "n/a", "nan", "nat", "none", "(none)", "null", "undefined", "-", "--", "\u2014"}


def tidy(text: str) -> str:
    """Clean a name for display. JSON can hold half a surrogate pair, which becomes "?"."""
    whole = text.encode(errors="replace").decode()
    return " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", whole)).split())


def identity(text: str) -> str:
    """A key that ignores differences in case, spacing, Unicode form and a final full stop."""
    name = unicodedata.normalize("NFKC", tidy(text)).casefold()
    return name.rstrip(".") or name


def is_unset(text: str) -> bool:
    """Whether it is what a database or a spreadsheet writes in place of a missing value."""
    return text.strip() in _UNSET


def may_be_unset(text: str) -> bool:
    """Whether it is a value such as "NA", which is a valid name but means "not set" as a time."""
    return text.strip().lower() in _DOUBTFUL
