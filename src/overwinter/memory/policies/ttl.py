from collections.abc import Sequence
from dataclasses import dataclass

from overwinter.bounds import Positive
from overwinter.memory.policies.lru import Lru
from overwinter.memory.policy import Task
from overwinter.memory.store import Store


@dataclass
class Ttl(Lru):
    """Expires what has been idle for `days`, and is LRU if memory fills before that."""

    days: Positive = 30

    def stores_for(self, task: Task) -> Sequence[Store]:
        # Before the search, since a log can jump months between two tasks.
        cutoff = self.memory.day(task.now) - self.days
        while self.store and self.memory.day((idlest := self.store.idlest()).used_at) < cutoff:
            self.memory.drop(idlest)
        return (self.store,)
