from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from overwinter.arrays import Floats, unit
from overwinter.bounds import Count
from overwinter.errors import OverwinterError
from overwinter.models.embedders.minilm import DIMENSIONS, embedder
from overwinter.models.vectors import embedded
from overwinter.seeding import generator
from overwinter.tables.log_file import LogFile, ReadsLogs, TimeFormat
from overwinter.tables.texts import TextLog
from overwinter.worlds.plateau.history import History, PlateauSchedule, history_of
from overwinter.worlds.plateau.settings import Settings


@dataclass(frozen=True)
class Log(PlateauSchedule, ReadsLogs):
    """Real embeddings of a log's text. Each row is a memory, and each seed a stretch of rows.

    The texts are embedded by MiniLM, the topics are the centres of k-means, and the world's two
    kinds of noise are not used.
    """

    path: Path
    steps: Count = 400
    window: Count = 5  # the context is the mean of this many latest rows
    text_column: str = "text"
    time_column: str | None = None
    time_format: TimeFormat | None = None
    encoding: str | None = None
    sheet: str | None = None

    def history(self, settings: Settings, seed: int) -> History:
        memories = embedded(embedder(""), self.stretch(seed)).vectors
        sums = np.cumsum(memories, axis=0)
        sums[self.window :] -= sums[: -self.window].copy()
        return history_of(settings, _topics(memories, settings.topics, seed), unit(sums), memories)

    def stretch(self, seed: int) -> Sequence[str]:
        """Counted from the end, and with no overlap, so that seeds are separate samples."""
        texts = self._read().texts
        end = len(texts) - seed % self._stretches() * self.steps
        return texts[end - self.steps : end]

    def shape(self, settings: Settings) -> tuple[int, int]:
        if not self._stretches():
            rows = len(self._read().texts)
            raise ValueError(f"`steps` is {self.steps:,}, and only {rows:,} rows have text")
        return self.steps, DIMENSIONS

    def check_seeds(self, seeds: Sequence[int]) -> None:
        """Refuse seeds that would get the same rows, since tests would take them as independent."""
        count = self._stretches()
        if len({seed % count for seed in seeds}) < len(seeds):
            raise OverwinterError(
                f"some seeds would get the same rows: {self.path.name} has enough for {count:,} "
                f"consecutive seeds of {self.steps:,} `steps`. Take fewer seeds or fewer steps."
            )

    @property
    def notes(self) -> tuple[str, ...]:
        return self._read().notes

    def texts(self) -> Sequence[str]:
        return self._read().texts

    def _stretches(self) -> int:
        return len(self._read().texts) // self.steps

    def logs(self) -> list[LogFile[TextLog]]:
        options = ("text_column", "time_column", "time_format", "encoding", "sheet")
        return [LogFile(TextLog, self.path, {name: getattr(self, name) for name in options})]

    def _read(self) -> TextLog:
        return self.logs()[0].read()


def _topics(memories: Floats, count: int, seed: int) -> Floats:
    """The centres of k-means, for the entropy that a clock can read."""
    from scipy.cluster.vq import kmeans

    centres, _ = kmeans(memories, min(count, len(memories)), 3, rng=generator(seed, "topics"))
    return unit(np.asarray(centres, dtype=float))
