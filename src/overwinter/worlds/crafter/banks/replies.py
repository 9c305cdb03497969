"""Read the keeper's replies. They are plain lines, since not every server can enforce a schema."""

import re
from typing import NamedTuple

# A keyword may come with a bullet, a number or emphasis.
_LINE = re.compile(r"^[-*#>`\d.) \t]*([a-z]+)[*` \t]*(?::[*` \t]*(.*?)|\.?)[`\s]*$", re.I | re.M)
_ID = re.compile(r"(?:id )?#?(\d{1,9})\.?", re.I)


class Edit(NamedTuple):
    kind: str  # knowledge, procedure, status or delete
    text: str


def read_edits(reply: str) -> list[Edit] | None:
    """Parse the edits, and skip other lines.

    Returns None if there is neither an edit nor `NONE`.
    """
    lines, edits = _lines(reply), []
    for keyword, text in lines:
        if keyword in ("knowledge", "procedure", "status") and text:
            edits.append(Edit(keyword, text))
        elif keyword == "delete" and (number := _ID.fullmatch(text)):
            edits.append(Edit(keyword, number[1]))
    return edits if edits or ("none", "") in lines else None


def read_reminder(reply: str) -> str | None:
    """Parse a reminder. Returns "" for silence, and None for a reply that is neither."""
    for keyword, text in _lines(reply):
        if keyword == "silent":
            return ""
        if keyword == "remind" and text:
            return text
    return None


def _lines(reply: str) -> list[tuple[str, str]]:
    return [(keyword.lower(), text) for keyword, text in _LINE.findall(reply)]
