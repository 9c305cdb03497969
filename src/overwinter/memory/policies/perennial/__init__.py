from collections.abc import Sequence
from itertools import takewhile

from overwinter.memory.entry import Entry
from overwinter.memory.policies.perennial.eviction import Evictor
from overwinter.memory.policies.perennial.life_table import Found
from overwinter.memory.policies.perennial.needs import likely_needs
from overwinter.memory.policy import Outcome, Policy, Task
from overwinter.memory.store import Store

_MANY_EPISODES = 2048  # beyond this, ranking them all for a context costs too much


class Perennial(Policy):
    """Learns which silences tend to end, and keeps the skills with the most expected uses.

    docs/methods/policies.md explains it. `needs` guesses which skills a task needed, `life_table`
    estimates a skill's worth from that, and `eviction` compares it with the oldest episode's.
    Outside the store it keeps the fixed-size table, and a key, a time and a count for each held or
    recently evicted skill.
    """

    requires = ("kinds", "stable_keys", "outcomes")

    def start(self) -> None:
        self._evictor = Evictor(self.memory, self.store)
        self._usual_quality = 0.0

    def search_in(self, store: Store, task: Task) -> Sequence[Entry]:
        """The nearest entries. Episodes look much like their tasks and would crowd skills out, so
        they get under half of the places, and old ones a single place."""
        top_k = self.memory.top_k
        places, old_places, old_before = (top_k - 1) // 2, 1, task.now - top_k
        context, episodes = [], self._evictor.episodes
        for entry in self._candidates(task, old_before):
            if entry in episodes:
                is_old = entry.written_at < old_before
                if not places or (is_old and not old_places):
                    continue
                places -= 1
                old_places -= is_old
            context.append(entry)
            if len(context) == top_k:
                break
        return context

    def learn(self, task: Task, outcome: Outcome) -> None:
        now, evictor = task.now, self._evictor
        evictor.count(self._needs(task, outcome), outcome.quality, now)
        for entry in outcome.offers:
            evictor.keep(entry, entry.kind == "skill", now, needs=0)  # a skill is on probation
        evictor.end_task(now)

    def adopt(self, entry: Entry) -> None:
        """A skill that has been shown is taken to have been needed once."""
        self._evictor.keep(entry, entry.kind == "skill", entry.used_at, needs=min(entry.uses, 1))
        self._evictor.make_room(entry.used_at)

    def on_removed(self, entry: Entry) -> None:
        self._evictor.forget(entry)

    def _candidates(self, task: Task, old_before: int) -> list[Entry]:
        """The nearest entries, enough to include all that could get a place in the context."""
        top_k, episodes = self.memory.top_k, self._evictor.episodes
        if len(episodes) <= _MANY_EPISODES:
            return self.store.search(task.query, top_k + len(episodes))
        recent = list(takewhile(lambda entry: entry.written_at >= old_before, reversed(episodes)))
        count, search = max(top_k, len(recent) + 1), self.store.search
        nearest = search(task.query, count, "skill") + search(task.query, count, "episode")
        return sorted(dict.fromkeys(nearest + recent), key=lambda e: -task.query.dot(e.vector))

    def _needs(self, task: Task, outcome: Outcome) -> dict[int, Found]:
        self._usual_quality += (outcome.quality - self._usual_quality) / (task.now + 1)
        shown = [entry for entry in outcome.context if entry.kind == "skill"]
        lessons = [entry for entry in outcome.offers if entry.kind == "skill"]
        went_well = outcome.quality >= self._usual_quality
        return likely_needs(task, went_well, shown, lessons, self._evictor)
