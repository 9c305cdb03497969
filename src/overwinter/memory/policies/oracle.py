from collections import defaultdict
from collections.abc import Sequence

from overwinter.memory.entry import Entry
from overwinter.memory.floors import Floors
from overwinter.memory.policy import Outcome, Policy, Task
from overwinter.memory.store import Store


class Oracle(Policy):
    """A store per true family. Episodes go first, then the writing family's own skills."""

    privilege = "truth"
    requires = ("kinds",)

    def start(self) -> None:
        self._stores: dict[int, Store] = defaultdict(self.memory.new_store)
        self._floors = Floors(self.memory)

    def stores_for(self, task: Task) -> Sequence[Store]:
        return [self._stores[self.truth.family(task.now)]]

    def learn(self, task: Task, outcome: Outcome) -> None:
        self._floors.ingest(outcome, self._stores[self.truth.family(task.now)])

    def on_removed(self, entry: Entry) -> None:
        """Nothing to do: eviction skips entries that are gone."""
