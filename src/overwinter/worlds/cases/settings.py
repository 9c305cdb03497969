"""The parameters of the `cases` world."""

from dataclasses import dataclass
from typing import Annotated, Literal

from overwinter.bounds import Probability
from overwinter.tables.cases import CaseColumns
from overwinter.worlds.cases.contexts import CONTEXT_KINDS, ContextKind
from overwinter.worlds.task_record import UsersMetrics
from overwinter.worlds.text import TextSettings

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
class Settings(CaseColumns, TextSettings):
    """The columns are those of `pool`. A log names its own, in its schedule."""

    kinds: bool = True
    keys: Literal["fresh", "stable"] = "fresh"
    cluster_threshold: Probability = 0.2  # for labels, where no column gives them
    metrics: Annotated[dict[str, str] | None, _METRICS] = None  # a user's own, by name
    rates: dict[ContextKind, Probability] | None = None  # of success, for a stand-in for a model

    def __post_init__(self) -> None:
        super().__post_init__()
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
