from collections.abc import Sequence

from overwinter.memory.distinct import nearest_distinct
from overwinter.memory.entry import Entry
from overwinter.memory.policies.unbounded import Unbounded
from overwinter.memory.policy import Task


class Unlimited(Unbounded):
    """Keeps everything, and shows the nearest notes with different answers."""

    def contexts(self, task: Task) -> Sequence[Sequence[Entry]]:
        return [nearest_distinct(self.store, task.query, self.memory.top_k)]

    def adopt(self, entry: Entry) -> None:
        self.store.add(entry)
