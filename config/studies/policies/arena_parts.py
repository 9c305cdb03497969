"""`perennial`, less one part at a time."""

from collections.abc import Collection, Sequence

from overwinter import Entry, Outcome, Store, Task
from overwinter.arrays import Floats
from overwinter.memory.policies.perennial import Perennial
from overwinter.memory.policies.perennial.eviction import Evictor
from overwinter.memory.policies.perennial.life_table import Found, History, LifeTable


class _Unlearned(LifeTable):
    def __init__(self) -> None:
        self._prior = LifeTable()._chance_of_need([], 0)
        super().__init__()

    def _chance_of_need(self, waiting: Collection[History], now: int) -> Floats:
        return self._prior


class _Harmless(LifeTable):
    def _harm(self) -> float:
        return 0


class _Level(Evictor):
    def _rank(self, skill: Entry, now: int) -> tuple[float, History, int]:
        self.skills[skill.key] = self.skills[skill.key]._replace(needs=1)
        return super()._rank(skill, now)

    def count(self, needs: dict[int, Found], quality: float, now: int) -> None:
        super().count(needs, quality, now)
        self.skills.update(dict.fromkeys(needs, History(now, 1)))


class _SkillsFirst(Evictor):
    def _episode_worth(self, episode: Entry, now: int) -> float:
        return 0


class NoLearnedOdds(Perennial):
    """The chance of a need stays at its prior: by recency, with probation."""

    def start(self) -> None:
        super().start()
        self._evictor._table = _Unlearned()


class NoStaleDrop(Perennial):
    """A stale skill is taken to be no worse than none."""

    def start(self) -> None:
        super().start()
        self._evictor._table = _Harmless()


class NoProbation(Perennial):
    """Every skill has the same standing, however often it was needed."""

    def start(self) -> None:
        super().start()
        self._evictor = _Level(self.memory, self.store)


class ShownIsNeeded(Perennial):
    """Every skill in the context counts as needed, as it does for LRU."""

    def _needs(self, task: Task, outcome: Outcome) -> dict[int, Found]:
        shown = [entry.key for entry in outcome.context if entry.kind == "skill"]
        return dict.fromkeys(shown, "sound") | super()._needs(task, outcome)


class NoGhosts(Perennial):
    """A skill's history goes with it."""

    def learn(self, task: Task, outcome: Outcome) -> None:
        super().learn(task, outcome)
        while ghosts := self._evictor.ghosts:
            self._evictor._table.count_forgotten(ghosts.popitem()[1], task.now)


class EpisodesFirst(Perennial):
    """Every episode goes before any skill."""

    def start(self) -> None:
        super().start()
        self._evictor = _SkillsFirst(self.memory, self.store)


class PlainContext(Perennial):
    """The nearest entries, of whatever kind."""

    def search_in(self, store: Store, task: Task) -> Sequence[Entry]:
        return store.search(task.query)
