"""A note: as the agent sees it, as it is written, and as the memory keeps it."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from overwinter.arrays import Floats
from overwinter.memory.answers import note_text
from overwinter.memory.entry import Entry, Kind
from overwinter.models.embedding import Vectors

# waiting:  for its task's report, before the policy is offered it
# spared:   the policy let it go, but the memory only watches
# dead:     replaced or removed; its row stays until the next checkpoint, for replays
State = Literal["held", "pinned", "waiting", "spared", "archived", "dead"]
Reason = Literal["", "evicted", "declined", "duplicate", "too large"]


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
    """

    key: str
    text: str
    cue: str | None
    kind: Kind
    tokens: int
    pinned: bool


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


class Draft(NamedTuple):
    """A note to write."""

    text: str
    vector: Vectors  # a unit vector
    text_tokens: int
    cue: str | None = None
    cue_tokens: int = 0
    key: str | None = None
    kind: Kind | None = None
    pinned: bool | None = None  # None keeps the setting of the note that it replaces


@dataclass(eq=False, slots=True)
class Record:
    """The fixed fields of a note's row, and the entry that the policy now has for it."""

    id: int
    entry_key: int  # its key, as a policy knows it
    key: str
    text: str
    cue: str | None
    tokens: int
    text_tokens: int
    vector: Floats
    state: State = "waiting"
    entry: Entry = field(init=False)

    def enter(self, kind: Kind, label: int, now: int) -> Entry:
        """Make a new entry for it."""
        text = self.entry_text()
        self.entry = Entry(self.entry_key, kind, self.tokens, label, self.vector, now, text)
        return self.entry

    def entry_text(self, tokens: int | None = None) -> str:
        """The text that the policy sees. A shrunken note loses its cue first, as in a study."""
        answer, cue = one_line(self.text), self.cue or ""
        if tokens is None or tokens == self.tokens:
            return note_text(cue, answer) if cue else answer
        room = tokens - self.text_tokens
        if room < 0:
            return ""
        return note_text(cue[: len(cue) * room // (self.tokens - self.text_tokens)], answer)

    def note(self, *, whole: bool) -> Note:
        """`whole` keeps all the text of a note that the policy has shortened."""
        entry, text = self.entry, self.text
        if entry.tokens < self.text_tokens and not whole:
            text = text[: len(text) * entry.tokens // self.text_tokens]
        return Note(self.key, text, self.cue, entry.kind, entry.tokens, self.state == "pinned")


def one_line(text: str) -> str:
    """Join a text into one line, since policies read an entry's last line as its answer."""
    return text.replace("\n", "\N{LINE SEPARATOR}")


def to_bytes(text: str) -> bytes:
    """Encode text for storage as bytes, since databases refuse some of Python's strings."""
    return text.encode(errors="surrogatepass")


def to_text(content: bytes) -> str:
    return str(content, "utf-8", "surrogatepass")
