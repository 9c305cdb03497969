"""What a caller gives for a note: checked, and then embedded."""

from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from functools import partial
from typing import Any

from overwinter.errors import OverwinterError, unknown
from overwinter.live.embedding import Embedding
from overwinter.live.limits import (
    LONGEST_NAME,
    LONGEST_TEXT,
    checked_flag,
    checked_metadata,
    checked_text,
)
from overwinter.live.notes import Draft, Note

Fields = dict[str, Any]  # some of a `Draft`'s, always with its text


def checked_key(given: object) -> str:
    return checked_text("a key", given.key if isinstance(given, Note) else given, LONGEST_NAME)


def checked(given: Mapping[str, Any]) -> Fields:
    """Check the arguments of `remember`. Those that are None are left out."""
    for name in given.keys() - set(FIELDS):
        raise OverwinterError(unknown("field", name, FIELDS))
    fields = {name: _CHECKS[name](value) for name, value in given.items() if value is not None}
    return fields | {"text": checked_text("the note", given.get("text"), LONGEST_TEXT)}


def _cue(given: object) -> str | None:
    cue = checked_text("the cue", given, LONGEST_TEXT, may_be_blank=True)
    return cue if cue.strip() else None  # or nothing could find the note


def _kind(given: object) -> object:
    if given not in ("skill", "episode"):
        raise OverwinterError(f"`kind` is 'skill' or 'episode', not {given!r:.60}.")
    return given


def _written(given: object) -> datetime:
    if not isinstance(given, datetime) or not 1 < given.year < 9999:
        raise OverwinterError(f"`written` must be a datetime, not {given!r:.60}.")
    return given.astimezone(UTC)


_CHECKS: dict[str, Callable[[Any], Any]] = {
    "text": lambda given: given,
    "cue": _cue,
    "key": checked_key,
    "answer": partial(checked_text, "the answer", longest=LONGEST_TEXT),
    "pinned": partial(checked_flag, "pinned"),
    "kind": _kind,
    "thread": partial(checked_text, "the thread", longest=LONGEST_NAME),
    "written": _written,
    "metadata": partial(checked_metadata, "metadata"),
}
FIELDS = tuple(_CHECKS)


def embedded(embedding: Embedding, notes: Sequence[Fields]) -> list[Draft]:
    said = [(note["text"], note.get("cue")) for note in notes]
    return [
        Draft(
            **note,
            vector=vector,
            passages=passages,
            text_tokens=embedding.tokens(text),
            cue_tokens=embedding.tokens(cue) if cue else 0,
        )
        for note, (text, cue), (vector, *passages) in zip(
            notes, said, embedding.of_notes(said), strict=True
        )
    ]
