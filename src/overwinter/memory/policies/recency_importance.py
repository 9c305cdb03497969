from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from overwinter.bounds import NonNegative, Positive, Probability
from overwinter.memory.entry import Entry
from overwinter.memory.policy import Outcome, Policy, Task
from overwinter.memory.store import Store

_OVERSAMPLING = 2  # it ranks this many times `top_k` of the nearest entries


@dataclass
class RecencyImportance(Policy):
    """Ranks by similarity, recency of writing and importance, in the style of CrewAI.

    Eviction has no query, so it goes by the last two. A deployed agent asks a model how important
    an entry is; here that follows from its kind.
    """

    similarity: NonNegative = 0.5
    recency: NonNegative = 0.3
    importance: NonNegative = 0.2
    half_life_days: Positive = 30
    skill_importance: Probability = 1.0
    episode_importance: Probability = 0.5

    requires = ("kinds",)

    def start(self) -> None:
        # Within a kind, the oldest entry is worth least.
        self._oldest_first: dict[str, deque[Entry]] = {"skill": deque(), "episode": deque()}
        self._importance = {"skill": self.skill_importance, "episode": self.episode_importance}
        self._today = 0.0

    def stores_for(self, task: Task) -> Sequence[Store]:
        self._today = self.memory.day(task.now)
        return (self.store,)

    def search_in(self, store: Store, task: Task) -> Sequence[Entry]:
        query, weight, worth = task.query, self.similarity, self._worth
        nearest = store.search(query, _OVERSAMPLING * self.memory.top_k)
        nearest.sort(key=lambda e: weight * float(e.vector.dot(query)) + worth(e), reverse=True)
        return nearest[: self.memory.top_k]

    def learn(self, task: Task, outcome: Outcome) -> None:
        self._keep(outcome.offers)

    def adopt(self, entry: Entry) -> None:
        self._today = self.memory.day(entry.used_at)
        self._keep([entry])

    def on_removed(self, entry: Entry) -> None:
        """Nothing to do: eviction skips entries that are gone."""

    def _keep(self, entries: Sequence[Entry]) -> None:
        for entry in entries:
            self.store.add(entry)
            self._oldest_first[entry.kind].append(entry)
        while self.memory.excess:
            queues = (queue for queue in self._oldest_first.values() if queue)
            victim = min(queues, key=lambda queue: self._worth(queue[0])).popleft()
            if victim.held:
                self.memory.drop(victim)

    def _worth(self, entry: Entry) -> float:
        age = self._today - self.memory.day(entry.written_at)
        freshness: float = 0.5 ** (age / self.half_life_days)
        return self.recency * freshness + self.importance * self._importance[entry.kind]
