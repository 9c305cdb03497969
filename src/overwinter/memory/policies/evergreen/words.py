"""Match a task's words to what each note says. The vector stands only for the note's cue."""

import re
from collections.abc import Iterable

from overwinter.memory.entry import Entry

_WORD = re.compile(r"[^\W_]+")
_ASCII_WORDS = bytes(n if bytes([n]).isalnum() else ord(" ") for n in range(256)).lower()
_COMMON = 16  # a word that more notes share says little, and would cost time


class WordIndex:
    def __init__(self) -> None:
        self._having: dict[bytes, dict[Entry, None]] = {}

    def add(self, note: Entry) -> None:
        for word in _said(note):
            self._having.setdefault(word, {})[note] = None

    def remove(self, note: Entry) -> None:
        for word in _said(note):
            notes = self._having[word]
            del notes[note]
            if not notes:
                del self._having[word]

    def matches(self, text: str) -> dict[Entry, float]:
        """Each word of the text is one vote, split among the notes that have it."""
        votes: dict[Entry, float] = {}
        for notes in map(self._having.get, _words(text)):
            if notes and len(notes) <= _COMMON:
                share = 1 / len(notes)
                for note in notes:
                    votes[note] = votes.get(note, 0) + share
        return votes


def _said(note: Entry) -> Iterable[bytes]:
    return _words(note.body or "")


def _words(text: str) -> Iterable[bytes]:
    if text.isascii():  # the same words, several times faster
        return dict.fromkeys(text.encode().translate(_ASCII_WORDS).split())
    return dict.fromkeys(word.encode() for word in _WORD.findall(text.casefold()))
