from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from annotated_types import Gt, Le

from overwinter.bounds import Count, Positive, Probability
from overwinter.memory.entry import Entry
from overwinter.memory.floors import Floors, ingest_with_reserves
from overwinter.memory.policies.nichemem.module import Module
from overwinter.memory.policy import Outcome, Policy, Task
from overwinter.memory.store import Store

_STALE_WEIGHT, _STALE_QUALITY, _STALE_AFTER_TASKS = 0.3, 0.45, 6


@dataclass
class NicheMem(Policy):
    """Modules compete for a label until one owns it, and an owner's skills outlast any silence.

    After Yuhao Li, "Idle but Not Forgotten" (2026). The switches are for ablations.

    1. Compete. For a label with no owner, each free module offers a context, and each is a call.
       The best quality wins, with ties to the higher affinity. Only the winner keeps the offers.
       Its affinity for the label is multiplied by exp(`learning_rate` * quality), and renormalised.
    2. Pin. Above the affinity `pin_above`, which takes 8 perfect wins, the module owns the label
       and contests no other. When no module is free, an empty one joins.
    3. Keep a floor. The oldest episode of any module is evicted first. When only skills are left,
       the module that is writing evicts its own.

    Without `floors`, a module's need is the tasks that it served, discounted by `need_half_life`.
    That measure, and `reserve`, are our own reading.
    """

    modules: Count = 12
    learning_rate: Annotated[float, Gt(0), Le(100)] = 0.6
    pin_above: Probability = 0.9
    pinning: bool = True  # off: a tournament on every task
    exclusion: bool = True  # off: an owner goes on contesting other labels
    weighted: bool = True  # off: every win counts in full, whatever its quality
    staleness: bool = False  # on: a module whose quality falls is emptied and loses its label
    floors: bool = True  # off: each module's share of the budget follows its recent need
    need_half_life: Positive = 100  # in tasks; used only without floors
    reserve: Probability = 0  # a share of the budget, split evenly among the modules, used or not

    requires = ("labels", "kinds", "outcomes")

    def __post_init__(self) -> None:
        if self.reserve and not self.floors:
            raise ValueError("a `reserve` is a floor, so it needs `floors: true`")

    def start(self) -> None:
        self._modules = [Module(self.memory.new_store()) for _ in range(self.modules)]
        self._owners: dict[int, Module] = {}
        self._free = list(self._modules)  # those that may contest a label
        self._labels: set[int] = set()
        self._contestants: list[Module] = []
        self._floors = Floors(self.memory)

    def stores_for(self, task: Task) -> Sequence[Store]:
        if owner := self._owners.get(task.label):
            self._contestants = [owner]
            return [owner.store]
        self._labels.add(task.label)
        self._contestants = self._tournament(task.label)
        return [module.store for module in self._contestants]

    def most_contexts(self, labels: int) -> int:
        # A module is added only when none is free, and only staleness frees one again.
        return max(self.modules, labels) if self.staleness else self.modules

    def learn(self, task: Task, outcome: Outcome) -> None:
        winner = self._contestants[outcome.choice]
        if task.label not in self._owners:
            self._reward(winner, task.label, outcome.quality)
        elif self.staleness:
            self._reset_if_stale(winner, outcome.quality)
        if self.reserve:
            stores = [module.store for module in self._modules]
            ingest_with_reserves(self.memory, outcome, winner.store, stores, self.reserve)
        elif self.floors:
            self._floors.ingest(outcome, winner.store)
        else:
            self._ingest_by_need(task.now, outcome, winner)

    def on_removed(self, entry: Entry) -> None:
        """Nothing to do: eviction skips entries that are gone."""

    def _label_count(self) -> int:
        return max(self.modules, len(self._labels))

    def _list_free(self) -> None:
        self._free = [module for module in self._modules if not (module.owns and self.exclusion)]

    def _tournament(self, label: int) -> list[Module]:
        """The free modules, by falling affinity, since the harness gives a tie to the first."""
        if not self._free:
            self._free = [Module(self.memory.new_store())]
            self._modules += self._free
        labels = self._label_count()
        return sorted(self._free, key=lambda module: -module.affinity(label, labels))

    def _reward(self, winner: Module, label: int, quality: float) -> None:
        winner.reinforce(label, self.learning_rate * (quality if self.weighted else 1.0))
        if self.pinning and winner.affinity(label, self._label_count()) > self.pin_above:
            self._owners[label] = winner
            winner.owns = True
            self._list_free()

    def _reset_if_stale(self, owner: Module, quality: float) -> None:
        owner.tasks_owned += 1
        owner.running_quality += _STALE_WEIGHT * (quality - owner.running_quality)
        if owner.tasks_owned > _STALE_AFTER_TASKS and owner.running_quality < _STALE_QUALITY:
            for entry in owner.store:
                self.memory.drop(entry)
            owner.forget_labels()
            self._owners = {key: each for key, each in self._owners.items() if each is not owner}
            self._list_free()

    def _ingest_by_need(self, now: int, outcome: Outcome, writer: Module) -> None:
        """Keep the offers. The module that holds most for its need evicts, episodes first."""

        def need(module: Module) -> float:
            return float(module.need * 0.5 ** ((now - module.served_at) / self.need_half_life))

        writer.need, writer.served_at = need(writer) + 1, now
        self.keep_offers(outcome, writer.store)
        while self.memory.excess:
            holders = [module for module in self._modules if module.store.tokens]
            giver = min(holders, key=lambda module: need(module) / module.store.tokens)
            self.memory.drop(giver.store.idlest(prefer="episode"))
