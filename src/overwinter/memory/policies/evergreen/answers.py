"""Tell when a new note says what an earlier one said."""

from collections.abc import Collection, Hashable

from overwinter.memory.answers import answer_of
from overwinter.memory.distinct import checksum
from overwinter.memory.entry import Entry


class Answers:
    """Of the skills held, and as a checksum of those whose history outlives them."""

    def __init__(self) -> None:
        self._held: dict[Hashable, Entry] = {}
        self._evicted: dict[int, int] = {}  # keys, by checksum

    def add(self, skill: Entry) -> None:
        if answer := _answer(skill):
            self._held.setdefault(answer, skill)

    def remove(self, note: Entry, ghosts: Collection[int]) -> None:
        answer = _answer(note)
        if self._held.get(answer) is note:
            del self._held[answer]
            if note.key in ghosts:
                self._evicted[checksum(answer)] = note.key
        if len(self._evicted) > 2 * len(ghosts):
            self._evicted = {each: key for each, key in self._evicted.items() if key in ghosts}

    def twin(self, offer: Entry) -> Entry | None:
        return self._held.get(_answer(offer))

    def evicted_key(self, offer: Entry) -> int | None:
        return self._evicted.get(checksum(answer)) if (answer := _answer(offer)) else None


def _answer(note: Entry) -> str:
    return str(answer_of(note)) if note.text else ""
