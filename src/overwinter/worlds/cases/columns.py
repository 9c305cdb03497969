"""The columns of a cell's record, which docs/reference/worlds.md describes."""

COLUMNS: dict[str, type] = {
    "time": int,
    "day": float,
    "text": object,
    "answer": object,
    "label": int,
    "silence": int,
    "is_return": bool,
    "hit": bool,
    "success": float,
    "first_choice": bool,
    "never_seen": bool,
    "evicted": bool,
    "not_found": bool,
    "calls": int,
    "context_tokens": int,
    "held_tokens": int,
}
