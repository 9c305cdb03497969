"""Tell when a new note says what an earlier one said."""

from collections.abc import Collection

from overwinter.memory.entry import Entry, checksum
from overwinter.memory.policies.perennial.life_table import History


class Answers:
    """Indexes the held skills by answer, and evicted ones by their answer's checksum."""

    def __init__(self) -> None:
        self._held: dict[str | None, Entry] = {}
        self._evicted: dict[int, int] = {}  # keys, by checksum

    def add(self, skill: Entry) -> None:
        if skill.answer is not None:
            self._held.setdefault(skill.answer, skill)

    def remove(self, note: Entry, ghosts: Collection[int]) -> None:
        answer = note.answer
        if self._held.get(answer) is note:
            del self._held[answer]
            if note.key in ghosts:
                self._evicted[checksum(answer)] = note.key
        if len(self._evicted) > 2 * len(ghosts):
            self._evicted = {each: key for each, key in self._evicted.items() if key in ghosts}

    def twin(self, offer: Entry) -> Entry | None:
        return self._held.get(offer.answer)

    def pass_on_history(self, offer: Entry, ghosts: dict[int, History]) -> None:
        """A note that repeats an evicted one takes over its history."""
        key = None if offer.answer is None else self._evicted.get(checksum(offer.answer))
        if key is not None and key in ghosts:
            ghosts[offer.key] = ghosts.pop(key)
