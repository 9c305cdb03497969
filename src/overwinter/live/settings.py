"""What a namespace is opened with."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from overwinter.live.limits import checked_count
from overwinter.memory.policy import Policy
from overwinter.memory.search import Search

UNBOUNDED = 10**12  # the budget that stands for none


@dataclass(frozen=True, kw_only=True)
class Settings:
    budget: int
    make_policy: Callable[[], Policy]
    embedder: str  # vectors under another name are refused
    make_search: Callable[[], Search | None] = lambda: None
    check_vectors: Callable[[Any], None] = lambda rows: None  # where a name is not enough
    merge: bool = False
    top_k: int = 3
    watch: bool = False
    names: Mapping[str, Any] | None = None  # of the policy and the search, if they are built in
    # Bounds, which are kept in the file. None leaves the file's as it is, and infinity lifts it.
    archive: float | None = None
    journal: float | None = None
    of_store: bool = False  # a BoundedStore moves items itself, by its own budget

    def __post_init__(self) -> None:
        for name, least in (("budget", 1), ("top_k", 1), ("archive", 0), ("journal", 0)):
            value = getattr(self, name)
            if least or value not in (None, math.inf):
                object.__setattr__(self, name, checked_count(name, value, least))
