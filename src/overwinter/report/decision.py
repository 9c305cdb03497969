"""The decision that `overwinter advise` leaves beside a study's results."""

import json
from pathlib import Path
from typing import NamedTuple


class Decision(NamedTuple):
    sentence: str
    caveats: list[str]
    code: str  # the lines that put it in an agent
    budget: int | None  # the one to take, or the closest


def read_decision(path: Path) -> Decision | None:
    try:
        record = json.loads(path.read_bytes())
        caveats = list(map(str, record.get("caveats") or ()))
        budget = (record.get("decision") or record.get("closest") or {}).get("budget")
        return Decision(str(record["sentence"]), caveats, str(record.get("code") or ""), budget)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None
