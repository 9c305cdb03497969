"""What the worlds of real text, `cases` and `questions`, have in common."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, ClassVar, Generic, Literal

from annotated_types import Ge, Le

from overwinter.bounds import Count
from overwinter.errors import OverwinterError
from overwinter.memory.search import Search
from overwinter.models.chat import ChatSettings
from overwinter.plugins.catalog import Catalog
from overwinter.streams.silence import Dormancy, check_dormancy
from overwinter.streams.stream import Schedule, Stream
from overwinter.tables.log_file import ReadsLogs
from overwinter.worlds.embedders import EmbedderName
from overwinter.worlds.recorded import Recorded, Table
from overwinter.worlds.task_record import RecordingWorld

SEARCHES = Catalog("search", Search, "overwinter.memory.searches")
SearchMaker = Annotated[Callable[[], Search] | None, SEARCHES]  # None leaves it to the policy
Feedback = Literal["notes", "outcome", "none"]
Families = Annotated[int, Ge(1), Le(100_000)]


@dataclass(frozen=True, kw_only=True)
class TextSettings(ChatSettings):
    search: SearchMaker = None
    merge: bool = False  # a note with a held note's answer only counts as a use of that one
    feedback: Feedback = "notes"
    embedder: EmbedderName = "minilm"
    top_k: Count = 3
    dormancy: Dormancy = 100  # in tasks, or such as `30d`. A longer silence ends in a return.

    # For a generated schedule:
    pool: Path | None = None  # a log to draw from, in any order; by default, a generated one
    families: Families = 12  # among which it is shared out

    # For a real model that acts on the notes:
    model: str = ""
    revision: str = ""
    reply_tokens: Count = 24

    def __post_init__(self) -> None:
        check_dormancy(self.dormancy)
        super().__post_init__()
        if (self.model or self.revision) and not (self.model.strip() and self.revision.strip()):
            raise ValueError("give both a `model` and its `revision`, or neither")


class TextWorld(TextSettings, RecordingWorld, ReadsLogs, Generic[Table]):
    pool_options: ClassVar[type]  # the dataclass of the parameters that say how to read a pool

    @abstractmethod
    def deal(self, stream: Stream, seed: int) -> Table:
        """Make a log from the pool."""

    @abstractmethod
    def script(self, log: Table, scored: range) -> Any: ...

    @abstractmethod
    def all_texts(self, log: Table | None) -> list[str]:
        """What is embedded for a log, or with None for any that could be dealt."""

    def prepare(self, schedule: Schedule, seed: int) -> Any:
        try:
            return self.script(*self.sample(schedule, seed))
        except ValueError as error:
            raise OverwinterError(f"{error}.") from None

    def sample(self, schedule: Schedule, seed: int) -> tuple[Table, range]:
        if isinstance(schedule, Recorded):
            return schedule.sample(seed)
        log = self.deal(schedule.drawn(self.families, seed), seed)
        return log, range(len(log))

    @property
    def notes(self) -> list[str]:
        """A pool has no order, so nothing needs saying about its times."""
        notes = (note for log in self.logs() for note in log.read().notes)
        return [note for note in notes if "`time` column" not in note]
