"""Eviction among stores: any store's episodes may go, but its skills only for its own writes."""

from collections import deque
from collections.abc import Sequence

from overwinter.memory.entry import Entry
from overwinter.memory.memory import Memory
from overwinter.memory.policy import Outcome
from overwinter.memory.store import Store


class Floors:
    """Makes room from anyone's oldest episodes, and then from the writer's own skills."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._episodes: deque[Entry] = deque()

    def ingest(self, outcome: Outcome, writer: Store) -> None:
        memory, episodes = self._memory, self._episodes
        for entry in outcome.offers:
            writer.add(entry)
            if entry.kind == "episode":
                episodes.append(entry)
        while memory.excess:
            if episodes:
                victim = episodes.popleft()
            else:  # only a cut in an agent's budget can ask for more than the writer holds
                victim = writer.idlest() if writer else memory.entries()[0]
            if victim.held:
                memory.drop(victim)


def ingest_with_reserves(
    memory: Memory, outcome: Outcome, writer: Store, stores: Sequence[Store], reserve: float
) -> None:
    """Like `Floors`, but the share `reserve` of the budget is split evenly among all the stores.

    Only a store that holds more than its part gives up entries, since no other store can use the
    room in that part.
    """
    for entry in outcome.offers:
        writer.add(entry)
    part = reserve * memory.budget // len(stores)
    while sum(max(store.tokens, part) for store in stores) > memory.budget:
        over = [store for store in stores if store.tokens > part]
        idlest = (store.idlest(prefer="episode") for store in over)
        if episodes := [entry for entry in idlest if entry.kind == "episode"]:
            memory.drop(min(episodes, key=lambda entry: entry.written_at))
        else:
            giver = writer if writer in over else max(over, key=lambda store: store.tokens)
            memory.drop(giver.idlest())
