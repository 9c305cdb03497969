"""The accounts that the harness and a policy's stores keep together."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from overwinter.memory.entry import Entry


class PolicyError(Exception):
    """A policy or a search broke a rule of the memory interface."""


class Listener(Protocol):
    """Is told of each note that has entered a store, or is about to leave one."""

    def add(self, note: Entry, /) -> None: ...

    def remove(self, note: Entry, /) -> None: ...


@dataclass(eq=False, slots=True)
class Ledger:
    budget: float = math.inf
    top_k: int = 3
    listeners: Sequence[Listener] = ()
    tokens: int = 0
    now: int = 0
    offers: list[Entry] = field(default_factory=list)  # what a store may add at this moment
    held: dict[Entry, None] = field(default_factory=dict)  # by any store, in the order of keeping
