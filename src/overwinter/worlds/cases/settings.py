"""The parameters of the `cases` world."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from annotated_types import Ge, Le

from overwinter.bounds import Count, Probability
from overwinter.memory.search import Search
from overwinter.models.chat import ChatSettings
from overwinter.plugins.catalog import Catalog
from overwinter.streams.silence import Dormancy, check_dormancy
from overwinter.tables.cases import CaseColumns
from overwinter.worlds.cases.contexts import CONTEXT_KINDS, ContextKind
from overwinter.worlds.embedders import EmbedderName
from overwinter.worlds.task_record import UsersMetrics

SEARCHES = Catalog("search", Search, "overwinter.memory.searches")
SearchMaker = Annotated[Callable[[], Search] | None, SEARCHES]  # None leaves it to the policy

# The columns of a cell's record, which docs/reference/worlds.md describes.
COLUMNS: dict[str, type] = {
    "time": int,
    "day": float,
    "text": object,
    "answer": object,
    "label": int,
    "silence": int,
    "is_return": bool,
    "hit": bool,
    "success": float,
    "first_choice": bool,
    "never_seen": bool,
    "evicted": bool,
    "not_found": bool,
    "calls": int,
    "context_tokens": int,
    "held_tokens": int,
}

_METRICS = UsersMetrics("overwinter.worlds.cases.description", COLUMNS)


@dataclass(frozen=True, kw_only=True)
class Settings(CaseColumns, ChatSettings):
    """The columns are those of `pool`. A log names its own, in its schedule."""

    search: SearchMaker = None
    merge: bool = False  # a note with a held note's answer only counts as a use of that one
    feedback: Literal["notes", "outcome", "none"] = "notes"
    kinds: bool = True
    keys: Literal["fresh", "stable"] = "fresh"
    embedder: EmbedderName = "minilm"
    top_k: Count = 3
    dormancy: Dormancy = 100  # in tasks, or such as `30d`. A longer silence ends in a return.
    cluster_threshold: Probability = 0.2  # for labels, where no column gives them
    metrics: Annotated[dict[str, str] | None, _METRICS] = None  # a user's own, by name

    # For a generated schedule:
    pool: Path | None = None  # texts with answers, in any order; by default, generated ones
    families: Annotated[int, Ge(1), Le(100_000)] = 12  # among which the answers are shared out

    # For an agent that acts on the notes: a real model, or a stand-in with its rates of success.
    model: str = ""
    revision: str = ""
    reply_tokens: Count = 24
    rates: dict[ContextKind, Probability] | None = None

    def __post_init__(self) -> None:
        check_dormancy(self.dormancy)
        ChatSettings.__post_init__(self)
        if (self.model or self.revision) and not (self.model.strip() and self.revision.strip()):
            raise ValueError("give both a `model` and its `revision`, or neither")
        if self.rates is not None and self.model:
            raise ValueError("`rates` stand in for a `model`, so give only one of the two")
        if self.rates is not None and (absent := [k for k in CONTEXT_KINDS if k not in self.rates]):
            raise ValueError(f"`rates` lacks {', '.join(absent)}")

    @property
    def has_agent(self) -> bool:
        return bool(self.model or self.rates)

    @property
    def has_kinds(self) -> bool:
        """An agent that never learns whether it hit cannot tell a lesson from an episode."""
        return self.kinds and self.feedback != "none"
