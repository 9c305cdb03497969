"""Read a cell's value: a name however it is spelt, a mark for "not set", a list, a nested field."""

import json
import re
import unicodedata
from collections.abc import Iterator
from datetime import timedelta
from functools import lru_cache
from typing import Any

# Colour codes, control characters and zero-width marks, which nobody sees in a name.
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f-\x9f\u200b\u200e\u200f\ufeff]")
_UNSET = {"\\N", "NULL", "(null)", "<null>", "[NULL]", "<NA>", "<nil>", "(not set)", "(blank)"}
_UNSET |= {"(empty)", "#N/A", "#NULL!", "#REF!", "#VALUE!", "#NAME?"}
_DOUBTFUL = {"na", "n/a", "nan", "nat", "none", "(none)", "null", "undefined", "-", "--", "\u2014"}
# Numbers stay as they were written, like every cell of a CSV file.
DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None)

_NAMING_KEYS = ("name", "display_value", "value", "$date", "$numberLong")
_DEEPEST = 8  # levels of nesting whose names are listed
_QUOTED = r"""'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)\""""
_PYTHON_LIST = re.compile(rf"\[(?:(?:{_QUOTED}),?\s*)+\]")
_POSTGRES_ITEM = r""""((?:[^"\\]|\\.)*)"|([^\s"{},:]+)"""
_POSTGRES_ARRAY = re.compile(rf"\{{(?:(?:{_POSTGRES_ITEM})(?:,(?:{_POSTGRES_ITEM}))*)?\}}")


def tidy(text: str) -> str:
    """Clean a name for display. JSON can hold half a surrogate pair, which becomes "?"."""
    whole = text.encode(errors="replace").decode()
    return " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", whole)).split())


def identity(text: str) -> str:
    """A key that ignores differences in case, spacing, Unicode form and a final full stop."""
    name = unicodedata.normalize("NFKC", tidy(text)).casefold()
    return name.rstrip(".") or name


_identity = lru_cache(10_000)(identity)  # for keys, which recur in every record


def is_unset(text: str) -> bool:
    """Whether it is what a database or a spreadsheet writes in place of a missing value."""
    return text.strip() in _UNSET


def may_be_unset(text: str) -> bool:
    """Whether it is a value such as "NA", which is a valid name but means "not set" as a time."""
    return text.strip().lower() in _DOUBTFUL


def as_written(value: object) -> str:
    """A typed cell as text, with times in ISO form. Tables store 7 as 7.0, so that is undone."""
    if isinstance(value, timedelta):
        return f"PT{value.total_seconds():f}S"
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def decoded(value: Any) -> Any:
    """Parse text that holds JSON, as many tools store it. Return any other value unchanged."""
    if isinstance(value, str) and value.lstrip()[:1] in ("{", "[", '"'):
        try:
            return DECODER.decode(value)
        except (ValueError, RecursionError):
            pass
    return value


def look_up(value: Any, name: str) -> Any:
    """Return the value at a dotted name, or None.

    If the path passes through a list, the result is a list. A key may itself contain dots.
    """
    value = decoded(value)
    if isinstance(value, list):
        return [found for each in value if (found := look_up(each, name)) is not None] or None
    if not isinstance(value, dict):
        return None
    if name in value:
        return value[name]
    wanted = _identity(name)
    for key, inner in value.items():
        start = _identity(key)
        if start == wanted:
            return inner
        is_within = wanted.startswith(f"{start}.")
        if is_within and (found := look_up(inner, wanted[len(start) + 1 :])) is not None:
            return found
    return None


def names_in(value: Any, prefix: str = "", depth: int = _DEEPEST) -> Iterator[str]:
    """The dotted names that `look_up` finds, the outer ones first."""
    value = decoded(value)
    if depth and isinstance(value, list):
        for each in value[:20]:
            yield from names_in(each, prefix, depth - 1)
    elif depth and isinstance(value, dict):
        yield from (f"{prefix}{key}" for key in value)
        for key, inner in value.items():
            yield from names_in(inner, f"{prefix}{key}.", depth - 1)


def plain_values(value: Any) -> list[str]:
    """Flatten a value to a list of texts. An object gives its name, or its JSON if it has none."""
    if isinstance(value, str):
        return [value]
    if isinstance(value, list | tuple):
        return [text for each in value for text in plain_values(each)]
    if isinstance(value, dict) and (key := naming_key(value)):
        return plain_values(value[key])
    return [] if value is None else [json.dumps(value, default=str)]


def naming_key(value: dict[str, Any]) -> str | None:
    return next((key for key in _NAMING_KEYS if key in value), None)


def prose(value: Any) -> str:
    """All the text of a value. Rich text, such as Jira's, keeps it under `text` and `content`."""
    if isinstance(value, list):
        return " ".join(filter(None, map(prose, value)))
    if isinstance(value, dict) and ("type" in value or "text" in value or "content" in value):
        return prose(value.get("text") or value.get("content"))
    return " ".join(plain_values(value))


def labels_in(cell: str, separator: str | None) -> list[str]:
    """Split a cell into labels. It may be a JSON, Python or PostgreSQL list, or use a separator."""
    text = cell.strip()
    if text[:1] in ("[", "{"):
        if text[0] == "[" and isinstance(values := decoded(text), list):
            return plain_values(values)
        for whole, item in ((_PYTHON_LIST, _QUOTED), (_POSTGRES_ARRAY, _POSTGRES_ITEM)):
            if whole.fullmatch(text):
                return [re.sub(r"\\(\W)", r"\1", a or b) for a, b in re.findall(item, text)]
    return cell.split(separator) if separator else [cell]
