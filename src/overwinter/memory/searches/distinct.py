from collections.abc import Sequence

from overwinter.memory.search import Match, Search
from overwinter.memory.store import Store
from overwinter.memory.task import Task


class Distinct(Search):
    """The nearest notes by cosine that have different answers."""

    def find(self, task: Task, store: Store, count: int) -> Sequence[Match]:
        found = store.search_distinct(task.query, count)
        return [(note, task.query.dot(note.vector)) for note in found]
