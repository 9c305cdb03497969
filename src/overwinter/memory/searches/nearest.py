from collections.abc import Sequence

from overwinter.memory.search import Match, Search
from overwinter.memory.store import Store
from overwinter.memory.task import Task


class Nearest(Search):
    """The nearest notes by cosine."""

    def find(self, task: Task, store: Store, count: int) -> Sequence[Match]:
        return [(note, task.query.dot(note.vector)) for note in store.search(task.query, count)]
