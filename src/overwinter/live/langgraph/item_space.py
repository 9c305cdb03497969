"""What items need of a live memory beyond what notes do: each search has its own limit, and an
item cannot be cut short."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from overwinter.live.calls import Call
from overwinter.live.notes import Record
from overwinter.live.replica import Replica
from overwinter.live.rows import Rows
from overwinter.live.settings import Settings
from overwinter.live.space import Done, Space
from overwinter.models.embedding import Vectors


class _Replica(Replica):
    def __init__(self, rows: Rows, settings: Settings) -> None:
        super().__init__(rows, settings)
        self.limit: int | None = None  # of the recall in hand
        self.shortened: list[str] = []

    def call(
        self, call: Call, vector: bytes | None = None, new: Mapping[int, Record] = {}
    ) -> list[Record]:
        return super().call(call | {"limit": self.limit} if self.limit else call, vector, new)

    def write_changes(self, but: Mapping[int, Record] = {}) -> None:
        held = (record for record in self.tasks.keeper.changed if record.state == "held")
        self.shortened += [record.key for record in held if record.entry.tokens < record.tokens]
        super().write_changes(but)

    def _apply(
        self, call: Call, vector: bytes | None, fetch: Callable[[int], Record]
    ) -> list[Record]:
        if "limit" not in call:
            return super()._apply(call, vector, fetch)
        self._show(call["limit"])
        try:
            return super()._apply(call, vector, fetch)
        finally:
            self._show(self.settings.top_k)

    def _show(self, count: int) -> None:
        keeper = self.tasks.keeper
        keeper.settings = replace(keeper.settings, top_k=count)
        keeper.harness.memory._top_k = keeper._aside._memory._top_k = count


class ItemSpace(Space):
    """For one thread at a time."""

    replica: _Replica

    def __init__(self, rows: Rows, namespace: str, settings: Settings) -> None:
        self.namespace, self.rows, self.replica = namespace, rows, _Replica(rows, settings)
        self.evicted_on_opening = self._do(lambda: None).evicted

    def choose(self, query: str, vector: Vectors, limit: int) -> Done:
        """A recall of `limit` notes."""
        self.replica.limit = limit
        try:
            return self.recall(query, vector)
        finally:
            self.replica.limit = None

    def take_shortened(self) -> list[str]:
        """The keys of the notes that the policy has shrunk since this was last asked."""
        keys, self.replica.shortened = self.replica.shortened, []
        return keys
