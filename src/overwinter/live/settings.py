"""What a namespace is opened with."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from overwinter.live import limits
from overwinter.memory.policy import Policy


@dataclass(frozen=True, kw_only=True)
class Settings:
    budget: int
    make_policy: Callable[[], Policy]
    embedder: str  # vectors under another name are refused
    check_vectors: Callable[[Any], None] = lambda rows: None  # where a name is not enough
    top_k: int = 3
    watch: bool = False
    archive: int = limits.ARCHIVE
    journal: int = limits.JOURNAL

    def __post_init__(self) -> None:
        for name, least in (("budget", 1), ("top_k", 1), ("archive", 0), ("journal", 0)):
            object.__setattr__(self, name, limits.checked_count(name, getattr(self, name), least))
