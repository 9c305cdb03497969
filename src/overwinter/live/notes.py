"""A note: as the agent sees it, as it is written, and as the memory keeps it."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from overwinter.arrays import Floats
from overwinter.memory.entry import Entry, Kind
from overwinter.models.embedding import Vectors

# spared:    the policy let it go, but the memory only watches
# replaced:  an earlier version
State = Literal["held", "pinned", "spared", "archived", "replaced"]
Reason = Literal["", "evicted", "declined", "duplicate", "too large", "budget cut"]
Metadata = Mapping[str, Any]
_OWN_KEYS = 10**18  # above every number that a caller's key can be


@dataclass(frozen=True)
class Note:
    """One thing that an `AgentMemory` remembers.

    Attributes:
        key: Its name, for `report`, `forget`, `restore` and `why`.
        text: What it says.
        cue: What it is found by, or None if that is its text.
        kind: "skill", or "episode" for the record of a task that memory already served.
        tokens: What it takes of the budget.
        pinned: Whether it is safe from eviction.
        answer: What makes it interchangeable with other notes, or None.
        thread: The conversation or document that it is part of, or None.
        metadata: What `where=` selects it by.
        written: When it was last saved, in UTC.
        score: In a recall, how well it matches, from 0 to 1. Otherwise None.
    """

    key: str
    text: str
    cue: str | None
    kind: Kind
    tokens: int
    pinned: bool
    answer: str | None = None
    thread: str | None = None
    metadata: Metadata = field(default_factory=dict, hash=False)
    written: datetime.datetime | None = field(default=None, compare=False)
    score: float | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Recalled:
    """What `AgentMemory.recall` found. Give it to `report`, in this process or in another.

    Attributes:
        notes: The notes to show to the agent, best first.
        namespace: Where they came from.
        task: The number of this recall in its namespace.
    """

    notes: list[Note]
    namespace: str
    task: int


@dataclass(frozen=True)
class Draft:
    """A note to write."""

    text: str
    vector: Vectors  # a unit vector
    text_tokens: int
    cue: str | None = None
    cue_tokens: int = 0
    key: str | None = None
    answer: str | None = None
    kind: Kind | None = None
    pinned: bool | None = None  # None keeps the setting of the note that it replaces
    passages: Sequence[Vectors] = ()
    thread: str | None = None
    written: datetime.datetime | None = None  # None is now
    metadata: Metadata | None = None
    # An adopted note belongs to no task, and is never merged. An archived one is not offered.
    way: Literal["offered", "imported", "adopted", "archived"] = "offered"

    @property
    def tokens(self) -> int:
        return max(self.text_tokens + self.cue_tokens, 1)


@dataclass(eq=False, slots=True)
class StoredNote:
    """A note's row, and the entry that the policy now has for it."""

    id: int
    entry_key: int  # its key, as a policy knows it
    key: str
    text: str
    cue: str | None
    answer: str | None
    tokens: int
    text_tokens: int
    vector: Floats
    passages: Sequence[Floats] = ()
    thread: str | None = None
    date: datetime.date | None = None
    metadata: Metadata | None = None
    state: State = "archived"  # until the index places it
    reason: Reason = ""
    entry: Entry = field(init=False)

    def enter(self, kind: Kind, label: int, now: int) -> Entry:
        """Make a new entry for it."""
        said = self.text, self.cue, self.answer
        entry = self.entry = Entry(
            self.entry_key, kind, self.tokens, label, self.vector, now, *said
        )
        entry.passages, entry.thread, entry.date = self.passages, self.thread, self.date
        return entry

    def shortened(self, tokens: int) -> tuple[str | None, str]:
        return shortened(self.cue, self.text, self.tokens, self.text_tokens, tokens)


def shortened(
    cue: str | None, text: str, tokens: int, text_tokens: int, size: int
) -> tuple[str | None, str]:
    """A note's cue and text, cut to `size` tokens. The cue goes first, as in a study."""
    room = size - text_tokens
    if room < 0 or not cue:
        return None, text[: len(text) * size // text_tokens]
    return cue[: len(cue) * room // (tokens - text_tokens)], text


def entry_key_for(key: str, number: int) -> int:
    """The integer key that the policy sees. Later notes get higher ones, as ties go by it.

    A caller's key that is a number stays that number, so that an agent can repeat a study exactly.
    """
    is_number = key.isascii() and key.isdigit() and len(key) < 18 and key == str(int(key))
    return int(key) if is_number else _OWN_KEYS + number


def to_bytes(text: str) -> bytes:
    """Encode text for storage as bytes, since databases refuse some of Python's strings."""
    return text.encode(errors="surrogatepass")


def to_text(content: bytes) -> str:
    return str(content, "utf-8", "surrogatepass")


def bytes_or_none(text: str | None) -> bytes | None:
    return to_bytes(text) if text else None


def text_or_none(content: bytes | None) -> str | None:
    return to_text(content) if content else None
