from dataclasses import dataclass
from pathlib import Path

import numpy as np

from overwinter.arrays import Floats, unit
from overwinter.bounds import Count
from overwinter.models.embedder import DIMENSIONS, embed
from overwinter.seeding import generator
from overwinter.streams.logs.opening import parsed
from overwinter.streams.logs.options import TimeFormat
from overwinter.streams.logs.texts import TextOptions, Texts, parse_texts
from overwinter.worlds.plateau.course import Course
from overwinter.worlds.plateau.history import History, history_of
from overwinter.worlds.plateau.settings import Settings


@dataclass(frozen=True)
class Log(Course):
    """Real embeddings of a log's text. Each row is a memory, and each seed a stretch of rows."""

    path: Path
    steps: Count = 400
    window: Count = 5  # the context is the mean of this many latest rows
    text_column: str = "text"
    time_column: str | None = None
    time_format: TimeFormat | None = None
    encoding: str | None = None
    sheet: str | None = None

    def history(self, settings: Settings, seed: int) -> History:
        texts = self._read().texts
        # Counted from the end, and with no overlap, so that seeds are separate samples.
        end = len(texts) - seed % self._stretches() * self.steps
        memories = np.array([embed(text) for text in texts[end - self.steps : end]])
        sums = np.cumsum(memories, axis=0)
        sums[self.window :] -= sums[: -self.window].copy()
        return history_of(settings, _topics(memories, settings.topics, seed), unit(sums), memories)

    def shape(self, settings: Settings) -> tuple[int, int]:
        if not self._stretches():
            rows = len(self._read().texts)
            raise ValueError(f"`steps` is {self.steps:,}, and only {rows:,} rows have text")
        return self.steps, DIMENSIONS

    @property
    def notes(self) -> tuple[str, ...]:
        count, empty = self._stretches(), self._read().empty_rows
        notes = [f"seeds that differ by {count:,} get the same {self.steps:,} rows."]
        notes += [f"left out {empty:,} row{'s' * (empty > 1)} with no text."] if empty else []
        return tuple(f"{self.path.name}: {note}" for note in notes)

    def _stretches(self) -> int:
        return len(self._read().texts) // self.steps

    def _read(self) -> Texts:
        options = TextOptions(
            family_column=self.text_column,
            time_column=self.time_column,
            time_format=self.time_format,
            encoding=self.encoding,
            sheet=self.sheet,
        )
        return parsed(self.path, options, parse_texts)


def _topics(memories: Floats, count: int, seed: int) -> Floats:
    """The centres of k-means, for the entropy that a clock can read."""
    from scipy.cluster.vq import kmeans

    centres, _ = kmeans(memories, min(count, len(memories)), 3, rng=generator(seed, "topics"))
    return unit(np.asarray(centres, dtype=float))
