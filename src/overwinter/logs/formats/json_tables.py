"""JSON that holds a table in another shape than a list of objects, as pandas and Sheets write."""

from collections.abc import Iterator
from typing import Any

from overwinter.logs.fields import plain_values

_HEADERS = ("columns", "fields", "headers")
_BODIES = ("data", "rows", "values")


def reshaped(value: Any) -> Iterator[dict[str, Any]] | None:
    """Convert such a table to one object for each row. Returns None if it is not such a table."""
    holder = value if isinstance(value, dict) else {"values": value}
    rows = next((holder[key] for key in _BODIES if _holds(holder.get(key), list)), None)
    if rows:
        header = next((holder[key] for key in _HEADERS if isinstance(holder.get(key), list)), None)
        if header is None and not _holds(rows[0], str):
            return None
        names = ["".join(plain_values(name)) for name in header or rows[0]]
        return (dict(zip(names, row, strict=False)) for row in (rows if header else rows[1:]))
    if not isinstance(value, dict) or len(value) < 2:
        return None
    parts = list(value.values())
    if _holds(parts, dict) and all(part.keys() == parts[0].keys() for part in parts):
        if all(map(str.isdecimal, parts[0])):  # each part is a column, keyed by row number
            return ({name: value[name][row] for name in value} for row in parts[0])
        return iter(parts)
    is_columns = _holds(parts, list) and len(set(map(len, parts))) == 1
    if is_columns and not any(_holds(part, dict) for part in parts):
        return (dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True))
    return None


def _holds(value: Any, kind: type) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, kind) for v in value)
