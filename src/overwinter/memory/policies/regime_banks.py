from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Annotated

from annotated_types import Ge, Gt, Le, Lt

from overwinter.bounds import Count
from overwinter.memory.entry import Entry
from overwinter.memory.policy import Outcome, Policy, Task
from overwinter.memory.store import Store
from overwinter.signals.detector import ChangeDetector
from overwinter.signals.gaussians import Prior
from overwinter.signals.router import NEW, BankChoice, Router, ShortlistRouter

Fraction = Annotated[float, Gt(0), Lt(1)]

# The prior's weight on `spread`. With less, the detector takes two families for one wide one.
_SPREAD_FIRMNESS = 100


@dataclass
class RegimeBanks(Policy):
    """A store per regime, opened or woken when the queries change. It reads no labels.

    After RegimeBank, with the detector and the router of the `regime` world. It has no reward
    model, invariant pool or merging, and does not watch outcomes.

    1. The change detector watches the queries.
    2. On an alarm, the router weighs "something new" against the two nearest banks. A clear winner
       is opened or woken, usually on the first query after the change.
    3. Until then the banks share the context, and the leader takes the writes.
    4. The oldest episodes are evicted first, then the skills of the bank that has slept longest.

    Families in `cycle` are nearly orthogonal, which makes changes easy to see. With `query_noise`
    1.5, it falls below LRU (0.84 against 0.86, on `shuffled` with seeds 1000 to 1003). Real
    embeddings need their own `spread` and `skip_above`. On tuning seeds, skipping queries more than
    halves the time, and costs up to 0.006 of `overall`.
    """

    spread: Fraction = 0.4  # the share of a query's squared length that varies within a regime
    hazard: Fraction = 0.5  # high, since a false alarm only wakes the same bank again
    novelty: Fraction = 0.0001  # low, since a needless bank splits a family's skills
    patience: Annotated[int, Ge(0)] = 3  # tasks that an alarm may stay open
    most_banks: Count = 256
    # To save time, the detector skips a query whose cosine to the last that it saw is above
    # `skip_above`, but sees at least one in `stride`.
    skip_above: Annotated[float, Ge(-1), Le(1)] = 0.3
    stride: Count = 16

    requires = ("kinds",)

    def start(self) -> None:
        self._seen: Task | None = None
        self._banks: dict[int, Store] = defaultdict(self.memory.new_store)
        self._episodes: deque[Entry] = deque()

    def stores_for(self, task: Task) -> Sequence[Store]:
        """A `Search` gets the leading bank alone."""
        self._observe(task)
        return (self._leader(),)

    def contexts(self, task: Task) -> Sequence[Sequence[Entry]]:
        self._observe(task)
        if self.router.settled:
            return [self._banks[self.router.active].search(task.query)]
        # In doubt, the banks share one context, each as far as the router believes in it.
        found = [
            (weight * entry.vector.dot(task.query), entry)
            for bank, weight in self.router.weights.items()
            for entry in self._banks[bank].search(task.query)
        ]
        found.sort(key=itemgetter(0), reverse=True)
        return [[entry for _, entry in found[: self.memory.top_k]]]

    def learn(self, task: Task, outcome: Outcome) -> None:
        self.keep_offers(outcome, self._leader())
        self._episodes.extend(entry for entry in outcome.offers if entry.kind == "episode")
        while self.memory.excess:
            victim = self._episodes.popleft() if self._episodes else self._sleepiest().idlest()
            if victim.held:
                self.memory.drop(victim)

    def on_removed(self, entry: Entry) -> None:
        """Nothing to do: eviction skips entries that are gone."""

    def _leader(self) -> Store:
        weights = self.router.weights
        return self._banks[max(weights, key=weights.__getitem__)]

    def _sleepiest(self) -> Store:
        """The bank idle for longest. Its skills may go, since it may have been a false alarm."""
        return next(self._banks[bank] for bank in (*self.router.banks, NEW) if self._banks[bank])

    def _observe(self, task: Task) -> None:
        seen = self._seen
        if seen is None:
            self.router = self._make_router(len(task.query))
        elif (
            self.router.settled
            and task.now - seen.now < self.stride
            and task.query.dot(seen.query) > self.skip_above
        ):
            return
        self._seen = task
        if decision := self.router.update(task.query).decision:
            self._settle(decision)

    def _settle(self, decision: BankChoice) -> None:
        """Entries written while a new regime seemed likeliest start its bank, or are dropped."""
        if decision.is_new and NEW in self._banks:
            self._banks[decision.bank] = self._banks.pop(NEW)
        for bank in (NEW, decision.forgotten):
            if bank in self._banks:
                for entry in self._banks.pop(bank):
                    self.memory.drop(entry)

    def _make_router(self, dimensions: int) -> Router:
        prior = Prior(
            kappa=self.spread / (1 - self.spread),
            alpha=_SPREAD_FIRMNESS,
            beta=_SPREAD_FIRMNESS * self.spread / dimensions,
        )
        # One query is evidence enough in many dimensions, and a return is judged on its first.
        detector = ChangeDetector(
            dimensions, prior, hazard=self.hazard, recent=2, older=2, threshold=0.5
        )
        return ShortlistRouter(
            detector,
            min_steps=1,
            patience=self.patience,
            novelty=self.novelty,
            most_banks=self.most_banks,
        )
