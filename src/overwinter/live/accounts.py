"""What has happened to each note, and why. It is read from the rows, and runs no policy."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from overwinter.live.notes import Note, text_or_none, to_text
from overwinter.live.rows import LATEST_FIRST, Rows

_COLUMNS = (
    "key, text, cue, {since_format_2}, kind, size, tokens, state, reason, written_time, used_time, "
    "helped_time, moved_time, uses, helps"
)
_STATES = {"spared": "would be evicted", "waiting": "held"}  # only format 1 has the second
_LET_GO = {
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


def _read(rows: Rows, rest: str, *values: Any) -> list[Account]:
    columns = _COLUMNS.format(
        since_format_2="answer, thread" if rows.database.format > 1 else "NULL, NULL"
    )
    found = rows.select(columns, "notes", rest, *values)
    try:
        return [_account(*row) for row in found]
    except (ValueError, TypeError, LookupError, OverflowError, OSError):
        raise rows.database.damaged("a note cannot be read") from None


def _account(
    key: bytes, text: bytes, cue: bytes | None, answer: bytes | None, *rest: Any
) -> Account:
    thread, kind, size, tokens, state, why, *times, uses, helps = rest
    written, shown, helped, moved = (t and datetime.fromtimestamp(t, UTC) for t in times)
    is_let_go, is_pinned = state in ("archived", "spared"), state == "pinned"
    if is_let_go:
        reason = _LET_GO[why]
    elif is_pinned:
        reason = "it is never evicted"
    else:
        reason = "whenever room was needed, the policy chose other notes to let go"
        if size < tokens:
            reason += f", though it shortened this one to {size:,} tokens"
    said = to_text(key), to_text(text), text_or_none(cue)
    note = Note(*said, kind, tokens, is_pinned, text_or_none(answer), text_or_none(thread))
    evicted = moved if is_let_go else None
    return Account(
        note, _STATES.get(state, state), reason, written, evicted, shown, helped, uses, helps
    )


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"


def _day(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M} UTC"
