"""What has happened to each note, and why. It is read from the rows, and runs no policy."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from operator import attrgetter
from typing import Any, TypeVar

from overwinter.live.notes import Note, shortened, text_or_none, to_bytes, to_text
from overwinter.live.rows import LATEST_FIRST, Rows

T = TypeVar("T")
_NOTE = "key, text, cue, {since_format_2}, kind, tokens, state, written_time"
_HISTORY = "size, state, reason, used_time, helped_time, moved_time, uses, helps"
_DAMAGED = (ValueError, TypeError, LookupError, OverflowError, OSError, ZeroDivisionError)
_STATES = {"spared": "would be evicted", "waiting": "held"}  # only format 1 has the second
LET_GO = {
    "evicted": "to make room, the policy let it go",
    "declined": "the policy declined it as it was written",
    "duplicate": "the policy declined it, as it held a note that says the same",
    "too large": "it is larger than the budget has become",
    "budget cut": "the budget was lowered",
}


@dataclass(frozen=True)
class Account:
    """What has happened to a note. `str` of it is a sentence.

    Attributes:
        note: The note.
        state: "held", "pinned", "archived", or "would be evicted" in a memory that only watches.
        reason: Why it is in that state, in words.
        written: When it was last saved, in UTC.
        evicted: When the policy let it go, or None.
        last_shown: When a recall last gave it, or None.
        last_helped: When a report last named it, or None.
        shown: How many recalls gave it.
        helped: How many reports named it.
        earlier: The versions that it has replaced, latest first.
    """

    note: Note
    state: str
    reason: str
    written: datetime
    evicted: datetime | None
    last_shown: datetime | None
    last_helped: datetime | None
    shown: int
    helped: int
    earlier: tuple[Note, ...] = ()

    def __str__(self) -> str:
        use = "It has not been shown"
        if self.last_shown:
            use = f"It was shown {_times(self.shown)}, last on {_day(self.last_shown)}, and "
            use += (
                f"helped {_times(self.helped)}, last on {_day(self.last_helped)}"
                if self.last_helped
                else "no report says that it helped"
            )
        since = f" since {_day(self.evicted)}" if self.evicted else ""
        return f"{self.state.capitalize()}{since}: {self.reason}. {use}."


def accounts(rows: Rows, rest: str = "", *values: Any) -> list[Account]:
    """The accounts of the notes that the SQL condition `rest` selects, oldest first."""
    order = "ORDER BY id + 0"  # the `+ 0` makes SQLite use its index of keys
    return _read(rows, f"AND state NOT IN ('replaced', 'dead') {rest} {order}", *values)


def archive(rows: Rows) -> list[Account]:
    """The archived notes, latest first. Rows over a bound linger until the next checkpoint."""
    most = min(rows.bound("archive"), 2**62)
    return _read(rows, f"AND state = 'archived' {LATEST_FIRST} LIMIT ?", most)


def notes(rows: Rows, rest: str, *, whole: bool) -> dict[int, Note]:
    """Notes by id, as an agent is shown them. `whole` undoes the policy's shortening."""

    def shown(note: Note, number: int, size: int, text_tokens: int) -> tuple[int, Note]:
        if size < note.tokens and not whole:
            text = shortened(note.cue, note.text, note.tokens, text_tokens, size)[1]
            note = replace(note, text=text)
        return number, note if size == note.tokens else replace(note, tokens=size)

    return dict(_select(rows, shown, "id, size, text_tokens", rest))


def at_hand(rows: Rows) -> list[Note]:
    """Pinned and then held notes, oldest first, so that a correction follows what it corrects."""
    rest = "AND state IN ('held', 'pinned') ORDER BY state DESC, id"
    return list(notes(rows, rest, whole=False).values())


def brief(rows: Rows, most: int) -> str:
    """Where not all fit, the oldest are left out, since a later note may correct them."""
    held, chosen = at_hand(rows), set()
    for note in sorted(held, key=attrgetter("pinned"))[::-1]:
        if note.tokens <= most:
            most -= note.tokens
            chosen.add(note.key)
    return "\n\n".join(as_block(note) for note in held if note.key in chosen)


def as_block(note: Note) -> str:
    """A note's cue and text. Its later lines are indented, so that it is clear where it ends."""
    first, *rest = "\n".join(filter(None, (note.cue, note.text))).strip().splitlines() or [""]
    return "\n".join([first, *(line and f"  {line}" for line in rest)])


def _read(rows: Rows, rest: str, *values: Any) -> list[Account]:
    found = _select(rows, _account, _HISTORY, rest, *values)
    earlier: dict[str, tuple[Note, ...]] = {}
    of_these = ("AND key = ?", to_bytes(found[0].note.key)) if len(found) == 1 else ("",)
    rest = f"{of_these[0]} AND state || '' = 'replaced' ORDER BY id + 0"
    for note in _select(rows, lambda note, _: note, "id", rest, *of_these[1:]) if found else ():
        earlier[note.key] = (note, *earlier.get(note.key, ()))
    return [replace(each, earlier=earlier.get(each.note.key, ())) for each in found]


def _select(rows: Rows, make: Callable[..., T], more: str, rest: str, *values: Any) -> list[T]:
    """Call `make` with each note, and its `more` columns."""
    later = "answer, thread, metadata" if rows.database.format > 1 else "NULL, NULL, NULL"
    found = rows.select(f"{_NOTE.format(since_format_2=later)}, {more}", "notes", rest, *values)
    try:
        return [make(_note(*row[:10]), *row[10:]) for row in found]
    except _DAMAGED:
        raise rows.database.damaged("a note cannot be read") from None


def _note(key: bytes, text: bytes, cue: bytes | None, answer: bytes | None, *rest: Any) -> Note:
    thread, metadata, kind, tokens, state, written = rest
    said = to_text(key), to_text(text), text_or_none(cue)
    place = text_or_none(thread), json.loads(metadata or "{}"), datetime.fromtimestamp(written, UTC)
    return Note(*said, kind, tokens, state == "pinned", text_or_none(answer), *place)


def _account(note: Note, size: int, state: str, why: str, *rest: Any) -> Account:
    *times, uses, helps = rest
    shown, helped, moved = (t and datetime.fromtimestamp(t, UTC) for t in times)
    is_let_go = state in ("archived", "spared")
    if is_let_go:
        reason = LET_GO[why]
    elif note.pinned:
        reason = "it is never evicted"
    else:
        reason = "whenever room was needed, the policy chose other notes to let go"
        if size < note.tokens:
            reason += f", though it shortened this one to {size:,} tokens"
    assert note.written
    history = note.written, moved if is_let_go else None, shown, helped, uses, helps
    return Account(note, _STATES.get(state, state), reason, *history)


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"


def _day(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M} UTC"
