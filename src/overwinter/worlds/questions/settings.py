"""The parameters of the `questions` world."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from overwinter.bounds import Count
from overwinter.memory.search import Search
from overwinter.tables.questions import QuestionOptions
from overwinter.worlds.task_record import UsersMetrics
from overwinter.worlds.text import SEARCHES, Families, Feedback, SearchMaker, TextSettings

# The columns of a cell's record, which docs/reference/worlds.md describes.
COLUMNS: dict[str, type] = {
    "time": int,
    "day": float,
    "text": object,
    "answer": object,
    "category": object,
    "silence": int,
    "is_return": bool,
    "hit": float,
    "held": float,
    "reply": object,
    "success": float,
    "context_tokens": int,
    "held_tokens": int,
}

_METRICS = UsersMetrics("overwinter.worlds.questions.description", COLUMNS)


@dataclass(frozen=True, kw_only=True)
class Settings(QuestionOptions, TextSettings):
    """The columns are those of `pool`. A log names its own, in its schedule."""

    search: SearchMaker = "hybrid"  # type: ignore[assignment]  # as a study would give it
    feedback: Feedback = "none"
    archive: bool = False  # evicted notes are still searched, and can come back
    infer_evidence: bool = False  # for questions that have none, from the search with no budget
    metrics: Annotated[dict[str, str] | None, _METRICS] = None  # a user's own, by name
    reply_tokens: Count = 48

    # For a generated schedule:
    families: Families = 6
    family_notes: Count = 10  # how many of the pool's notes each family asks for
    filler: Path | None = None  # a log whose texts are never needed; by default, generated ones

    def make_search(self) -> Search | None:
        if isinstance(self.search, str):
            named: Search = SEARCHES.find(self.search, Path()).cls()
            return named
        return self.search() if self.search else None
