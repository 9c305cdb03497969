"""The rule of owned memory: episodes flex between stores, and a store's skills are a floor."""

from collections import deque

from overwinter.memory.entry import Entry
from overwinter.memory.policy import Outcome
from overwinter.memory.store import Memory, Store


class Floors:
    """Makes room from anyone's oldest episodes, and then from the writer's own skills."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._episodes: deque[Entry] = deque()

    def ingest(self, outcome: Outcome, writer: Store) -> None:
        for entry in outcome.offers:
            writer.add(entry)
            if entry.kind == "episode":
                self._episodes.append(entry)
        while self._memory.excess:
            victim = self._episodes.popleft() if self._episodes else writer.idlest()
            if victim.held:
                self._memory.drop(victim)
