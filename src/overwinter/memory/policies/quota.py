from collections.abc import Collection, Sequence
from typing import ClassVar

import numpy as np

from overwinter.memory.entry import Entry, Kind
from overwinter.memory.policy import Outcome, Policy, Task
from overwinter.memory.store import Store


class Quota(Policy):
    """A store per label. The fullest store evicts, so shares are equal and spare room is lent."""

    requires: ClassVar[Collection[str]] = ("labels", "kinds")
    first_to_go: Kind | None = "episode"

    def start(self) -> None:
        self._places: dict[int, int] = {}  # each label's index in the two lists below
        self._stores: list[Store] = []
        self._tokens = np.zeros(0)  # an array, since there may be thousands of labels

    def route(self, task: Task) -> int:
        return task.label

    def stores_for(self, task: Task) -> Sequence[Store]:
        return [self._stores[self._place(task)]]

    def learn(self, task: Task, outcome: Outcome) -> None:
        place = self._place(task)
        self.keep_offers(outcome, self._stores[place])
        self._tokens[place] = self._stores[place].tokens
        while self.memory.excess:
            fullest = self._stores[place := int(self._tokens.argmax())]
            self.memory.drop(fullest.idlest(prefer=self.first_to_go))
            self._tokens[place] = fullest.tokens

    def on_removed(self, entry: Entry) -> None:
        self._tokens[:] = [store.tokens for store in self._stores]

    def _place(self, task: Task) -> int:
        label = self.route(task)
        if label not in self._places:
            self._places[label] = len(self._stores)
            self._stores.append(self.memory.new_store())
            self._tokens = np.append(self._tokens, 0)
        return self._places[label]
