"""The search for a log of families, which has codes in place of text."""

from collections.abc import Sequence

from overwinter.memory.entry import Entry
from overwinter.memory.search import Match, Search
from overwinter.memory.store import Store
from overwinter.memory.task import Task


class Lookup(Search):
    """Finds the note whose text is the question, and no other."""

    def start(self) -> None:
        self._by_text: dict[str | None, Entry] = {}

    def add(self, note: Entry) -> None:
        self._by_text[note.body] = note

    def find(self, task: Task, store: Store, count: int) -> Sequence[Match]:
        note = self._by_text.get(task.text)
        return [(note, 1.0)] if note and note in store and note.body == task.text else []
