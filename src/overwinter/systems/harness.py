"""Runs an outside memory system: lends it what it needs, times it, and holds it to the rules."""

import inspect
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import numpy as np

from overwinter.arrays import Floats, on_grid, unit
from overwinter.errors import OverwinterError
from overwinter.memory.entry import note_text
from overwinter.models.embedding import Embedder
from overwinter.plugins.functions import defined_at
from overwinter.seeding import generator
from overwinter.systems.reading import Holdings, Reader, Told
from overwinter.systems.system import MemorySystem

_METHODS = ("start", "recall", "feedback", "remember", "contents", "close")


class SystemHarness:
    """It keeps its own copy of the limits, since a system could change the ones it is lent."""

    def __init__(
        self,
        system: MemorySystem,
        budget: int,
        top_k: int,
        embedder: Embedder,
        vectors: Mapping[str, Floats],
        names: Sequence[str],
    ) -> None:
        """`vectors` are those already known, and `names` the words that give each answer."""
        self._system, self._top_k, self._embedder = system, top_k, embedder
        self._budget = math.inf if system.privilege == "no budget" else budget
        self._vectors = dict(vectors)
        self.reader = Reader(names, embedder.count_tokens)
        self.held = Holdings(self.reader)
        self.seconds = 0.0  # in the system's own code, less embedding, which no policy pays for

    @contextmanager
    def running(self, seed: int) -> Iterator[None]:
        system = self._system
        self._check_class()
        with TemporaryDirectory(prefix="overwinter-", ignore_cleanup_errors=True) as folder:
            system.budget, system.top_k, system.folder = self._budget, self._top_k, Path(folder)
            system.embed, system.count_tokens = self._embed, self.reader.tokens
            system.rng = generator(seed, "policy")
            system.start()
            try:
                yield
            except BaseException:
                with suppress(Exception):  # the first error is the one to mend
                    system.close()
                raise
            system.close()

    def recall(self, now: int, task: str) -> list[str]:
        self.seconds = 0.0
        with self._timed():
            texts = self._texts("recall", self._system.recall(task))
        if len(texts) > self._top_k:
            raise self._fault(
                "recall", f"returned {len(texts)} texts at task {now}, and `top_k` is {self._top_k}"
            )
        for text in filter(self.reader.notes.__contains__, texts):
            if not any(self.held.answers[answer] for answer in self.reader.answers(text)):
                raise self._fault(
                    "contents", f"leaves out {text!r:.80}, which `recall` showed at task {now}"
                )
        return texts

    def credited(self, texts: list[str]) -> list[Sequence[int]]:
        """For each text, the answers that count: those that the system was told and holds, and in
        all no more than `top_k` notes could give. A list of every answer is no memory."""
        reader, credited = self.reader, []
        room = self._top_k * reader.widest
        for text in texts:
            held = [a for a in reader.answers(text) if a in reader.told and self.held.answers[a]]
            credited.append(held[:room])
            room -= len(credited[-1])
        return list(credited)

    def feedback(self, hit: bool, helped: Sequence[str] | None) -> None:
        with self._timed():
            self._system.feedback(hit, helped)

    def remember(self, task: str, answer: str, note: Told) -> None:
        self.reader.tell(note_text(task, answer), note)
        if not answer:
            self.reader.tell(task, note)
        with self._timed():
            self._system.remember(task, answer)
        seconds = self.seconds
        self.held.update(self._texts("contents", self._system.contents()))
        self.seconds = seconds
        if self.held.tokens > self._budget:
            raise self._fault(
                "remember",
                f"left {self.held.tokens:,} tokens after task {note.now}, over the budget of "
                f"{self._budget:,}. Keep `self.count_tokens` of its contents within `self.budget`, "
                'or declare `privilege = "no budget"`',
            )

    @contextmanager
    def _timed(self) -> Iterator[None]:
        began = perf_counter()
        yield
        self.seconds += perf_counter() - began

    def _embed(self, texts: Sequence[str]) -> Floats:
        """The tasks' vectors come from the cache. A system's own texts are embedded once a cell."""
        if isinstance(texts, str):
            raise TypeError("`embed` takes a list of texts")
        began, texts = perf_counter(), list(texts)
        if new := [text for text in dict.fromkeys(texts) if text not in self._vectors]:
            vectors = on_grid(unit(self._embedder.embed(new).astype(float)))
            self._vectors.update(zip(new, vectors, strict=True))
        width = len(next(iter(self._vectors.values())))
        rows = np.array([self._vectors[text] for text in texts]).reshape(len(texts), width)
        self.seconds -= perf_counter() - began
        return rows

    def _texts(self, method: str, given: Any) -> list[str]:
        if isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping):
            given = list(given)
            if all(issubclass(kind, str) for kind in set(map(type, given))):
                return list(given)
        raise self._fault(method, f"must return a list of strings, and returned {given!r:.80}")

    def _check_class(self) -> None:
        if (privilege := self._system.privilege) not in (None, "no budget"):
            raise OverwinterError(f"a system's `privilege` is 'no budget' or None: {privilege!r}.")
        for method in _METHODS:
            if inspect.iscoroutinefunction(getattr(self._system, method)):
                raise self._fault(method, "cannot be `async`. Call `asyncio.run` within it")

    def _fault(self, method: str, what: str) -> OverwinterError:
        where = defined_at(getattr(self._system, method))
        return OverwinterError(f"{where}: `{type(self._system).__name__}.{method}` {what}.")
