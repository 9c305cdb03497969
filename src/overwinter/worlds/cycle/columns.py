"""The columns of a cell's record, which docs/reference/worlds.md describes."""

COLUMNS: dict[str, type] = {
    "time": int,
    "day": float,
    "family": object,
    "silence": int,
    "is_return": bool,
    "just_back": bool,
    "active": bool,
    "quality": float,
    "found_all": bool,
    "calls": int,
    "context_tokens": int,
    "held_tokens": int,
}
