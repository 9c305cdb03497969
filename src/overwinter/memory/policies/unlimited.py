from collections.abc import Sequence

from overwinter.memory.entry import Entry
from overwinter.memory.policies.unbounded import Unbounded
from overwinter.memory.policy import Task
from overwinter.memory.store import Store


class Unlimited(Unbounded):
    """Keeps everything, and shows the nearest notes with different answers."""

    def search_in(self, store: Store, task: Task) -> Sequence[Entry]:
        return store.search_distinct(task.query)

    def adopt(self, entry: Entry) -> None:
        self.store.add(entry)
