"""Find the stored note that a new one replaces, repeats or renews."""

from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from overwinter.live.notes import Draft, bytes_or_none, to_bytes
from overwinter.live.replica import Replica
from overwinter.live.rows import CURRENT, Rows, metadata_text
from overwinter.live.tables import content_checksum
from overwinter.memory.entry import Kind

_NEAR_COPY = 0.6  # a cosine. It is low, since a needless new version costs only a row.


class Version(NamedTuple):
    """The current version of a note, whether it is in RAM or not."""

    id: int
    state: str
    kind: Kind
    entry_key: int
    answer: bytes | None
    written: float


def repeated(rows: Rows, draft: Draft) -> Version | None:
    """The note that a draft repeats: equal in cue and text, with nothing else that differs."""
    text, cue = to_bytes(draft.text), bytes_or_none(draft.cue)
    rest = "AND content_checksum = ? AND text = ? AND COALESCE(cue, ?) = ?"
    values: list[object] = [content_checksum(text, cue), text, b"", cue or b""]
    if draft.key:
        rest += " AND key = ? AND tokens = ?"
        values += [to_bytes(draft.key), draft.tokens]
    if draft.metadata:
        rest += " AND metadata = ?"
        values.append(metadata_text(draft.metadata))
    found = _selected(rows, rest, *values)
    alike = [each for each in found if bytes_or_none(draft.answer) in (None, each.answer)]
    return min(alike, key=lambda each: (each.state == "archived", -each.id), default=None)


def renewal(replica: Replica, draft: Draft, same: Version, reach: int) -> Draft | None:
    """A repeat after a near-copy may change a fact back, so it is written as a new version.

    Only the latest `reach` notes are compared with it.
    """
    if draft.key or same.answer:
        return None
    note = replica.fetch(same.id)
    latest = islice(reversed(replica.index.by_id.values()), reach)
    if not any(n.id > note.id and n.vector.dot(note.vector) >= _NEAR_COPY for n in latest):
        return None
    kind, thread = draft.kind or same.kind, draft.thread or note.thread
    return replace(draft, key=note.key, kind=kind, thread=thread, metadata=note.metadata)


def with_key(rows: Rows, key: str | None) -> Version | None:
    return next(iter(_selected(rows, "AND key = ?", to_bytes(key))), None) if key else None


def _selected(rows: Rows, rest: str, *values: object) -> list[Version]:
    columns = "id, state, kind, entry_key, answer, first_time"
    return [
        Version(*row) for row in rows.select(columns, "notes", f"AND {CURRENT} {rest}", *values)
    ]
