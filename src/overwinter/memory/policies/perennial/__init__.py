from collections.abc import Sequence

from overwinter.memory.entry import Entry
from overwinter.memory.policies.perennial.eviction import Evictor
from overwinter.memory.policies.perennial.life_table import Found
from overwinter.memory.policies.perennial.needs import likely_needs
from overwinter.memory.policies.perennial.searching import with_few_episodes
from overwinter.memory.policy import Outcome, Policy, Task
from overwinter.memory.store import Store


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
        return with_few_episodes(store, task, self.memory.top_k, self._evictor.episodes)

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

    def _needs(self, task: Task, outcome: Outcome) -> dict[int, Found]:
        self._usual_quality += (outcome.quality - self._usual_quality) / (task.now + 1)
        shown = [entry for entry in outcome.context if entry.kind == "skill"]
        lessons = [entry for entry in outcome.offers if entry.kind == "skill"]
        went_well = outcome.quality >= self._usual_quality
        return likely_needs(task, went_well, shown, lessons, self._evictor)
