"""Evict whatever the life table expects to meet the fewest needs, for its tokens."""

import heapq
import math
from collections import OrderedDict

from overwinter.memory.entry import Entry
from overwinter.memory.memory import Memory
from overwinter.memory.policies.perennial.life_table import Found, History, LifeTable
from overwinter.memory.store import Store

# Chosen on tuning seeds. None is a size in tokens or a span of time.
_EPISODE_WORTH = 0.05  # assumed hits per task for the newest episode. It falls as age squared.
_GHOSTS = 2  # histories kept of evicted skills, per skill at the most ever held
_EVIDENCE_LIFE = 32  # the table's counts fade to 1/e in this many tasks per history
_REVIEW = 4  # tasks between refits, as a multiple of sqrt(skills held)


class Evictor:
    """Keeps a store within the budget. The methods that evict return the evicted entries.

    The policy tells it which entries are skills, and when one was needed.
    """

    def __init__(self, memory: Memory, store: Store, probation: float = math.inf) -> None:
        """After `probation` tasks, an episode or a skill that was never needed is worth nothing."""
        self._probation = probation
        self.skills: dict[int, History] = {}  # by key
        self.ghosts: OrderedDict[int, History] = OrderedDict()  # the histories of evicted skills
        self.episodes: OrderedDict[Entry, None] = OrderedDict()  # oldest first
        self._memory, self._store = memory, store
        self._table = LifeTable()
        self._most_held = 0
        self._ranking: list[tuple[float, History, int]] = []  # a heap, weakest skill first
        self._reviewed_at = self._ranked_at = 0

    def keep(self, entry: Entry, is_skill: bool, now: int, needs: int) -> None:
        """A skill that replaces a skill takes over its history."""
        replaced = self._store.get(entry.key)
        if replaced and (not is_skill or replaced in self.episodes):
            self.forget(replaced)
        self._store.add(entry)
        if is_skill:
            self._list_skill(entry, now, needs)
        else:
            self.episodes[entry] = None

    def forget(self, entry: Entry) -> None:
        if entry in self.episodes:
            del self.episodes[entry]
        else:
            del self.skills[entry.key]

    def count(self, needs: dict[int, Found], quality: float, now: int) -> None:
        """Record the skills that a task needed, by key."""
        self._table.count_task(needs.values(), quality)
        for key, found in needs.items():
            history = self.skills.get(key) or self.ghosts.pop(key, None)
            if history:
                self._table.count_need(history, now, found)
            self.skills[key] = History(now, history.needs + 1 if history else 1)

    def end_task(self, now: int, trusts_counts: bool = True) -> list[Entry]:
        """Refit and rank if that is due, then evict.

        Without `trusts_counts`, it ranks by recency.
        """
        harmful = []
        is_review_due = now - self._reviewed_at > _REVIEW * math.sqrt(len(self.skills))
        if is_review_due:
            self._review(now, trusts_counts)
        # A small memory turns over between reviews, so it is ranked more often.
        if is_review_due or now - self._ranked_at > len(self.skills) / 2:
            harmful = self._rank_all(now)
        return harmful + self.make_room(now)

    def make_room(self, now: int) -> list[Entry]:
        evicted = []
        while self._memory.excess:
            evicted += self._evict_one(now)
        return evicted

    def _list_skill(self, skill: Entry, now: int, needs: int) -> None:
        self.skills.setdefault(skill.key, History(now, needs))
        heapq.heappush(self._ranking, self._rank(skill, now))

    def _review(self, now: int, trusts_counts: bool) -> None:
        """Forget the oldest ghosts, and refit the table."""
        self._most_held = max(self._most_held, len(self.skills))
        while len(self.ghosts) > _GHOSTS * self._most_held:
            self._table.count_forgotten(self.ghosts.popitem(last=False)[1], now)
        if trusts_counts:
            waiting = [*self.skills.values(), *self.ghosts.values()]
            life = _EVIDENCE_LIFE * (len(waiting) + 1)
            self._table.refit(waiting, now, persistence=math.exp((self._reviewed_at - now) / life))
        else:
            self._table.refit([], now, persistence=0)
        self._reviewed_at = now

    def _rank_all(self, now: int) -> list[Entry]:
        """Rank the skills afresh, and drop those that would do harm."""
        self._ranked_at = now
        held = filter(None, map(self._store.get, self.skills))
        self._ranking = sorted([self._rank(e, now) for e in held if e not in self.episodes])
        harmful = []
        while self._ranking and self._ranking[0][0] < 0:
            harmful += self._evict_skill()
        return harmful

    def _rank(self, skill: Entry, now: int) -> tuple[float, History, int]:
        key = skill.key
        history = self.skills[key]
        worth = self._table.worth(history, now) / skill.tokens
        if not history.needs and now - skill.written_at >= self._probation:
            worth = min(worth, 0)
        return worth, history, key

    def _evict_one(self, now: int) -> list[Entry]:
        """Evict the oldest episode or the weakest skill, whichever is worth less per token."""
        ranking = self._ranking
        while ranking and self.skills.get(ranking[0][2]) is not ranking[0][1]:
            # Needed since it was ranked, or gone.
            if skill := self._skill(heapq.heappop(ranking)[2]):
                heapq.heappush(ranking, self._rank(skill, now))
        oldest = next(iter(self.episodes), None)
        if oldest and (not ranking or self._episode_worth(oldest, now) <= ranking[0][0]):
            del self.episodes[oldest]
            self._memory.drop(oldest)
            return [oldest]
        return self._evict_skill()

    def _episode_worth(self, episode: Entry, now: int) -> float:
        """An episode's assumed worth.

        It cannot be learned, since no outcome shows a missed episode.
        """
        age = now - episode.written_at
        return _EPISODE_WORTH / (age + 1) ** 2 / episode.tokens if age < self._probation else 0

    def _evict_skill(self) -> list[Entry]:
        key = heapq.heappop(self._ranking)[2]
        if not (skill := self._skill(key)):
            return []
        self.ghosts[key] = self.skills.pop(key)
        self._memory.drop(skill)
        return [skill]

    def _skill(self, key: int) -> Entry | None:
        return self._store.get(key) if key in self.skills else None
