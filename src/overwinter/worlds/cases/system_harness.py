"""Runs an outside memory system: lends it what it needs, times it, and holds it to the rules."""

import inspect
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from time import perf_counter
from typing import Any

import numpy as np

from overwinter.arrays import Floats, on_grid, unit
from overwinter.errors import OverwinterError
from overwinter.plugins.functions import defined_at
from overwinter.seeding import generator
from overwinter.systems.scratch import scratch_folder
from overwinter.systems.system import MemorySystem
from overwinter.worlds.cases.reading import Holdings, Reader
from overwinter.worlds.cases.script import Script
from overwinter.worlds.cases.settings import Settings
from overwinter.worlds.embedders import load_embedder

_METHODS = ("start", "recall", "feedback", "remember", "contents", "close")


class SystemHarness:
    """It keeps its own copy of the limits, since a system could change the ones it is lent."""

    def __init__(self, system: MemorySystem, settings: Settings, script: Script, budget: int):
        self._system, self._script, self._top_k = system, script, settings.top_k
        self._budget = math.inf if system.privilege == "no budget" else budget
        self._embedder = load_embedder(settings.embedder)
        self._vectors = {task.text: task.query for task in script.tasks}
        self.reader = Reader(script, self._embedder.count_tokens)
        self.held = Holdings(self.reader)
        self.seconds = 0.0  # in the system's own code, less embedding, which no policy pays for

    @contextmanager
    def running(self, seed: int) -> Iterator[None]:
        system = self._system
        self._check_class()
        with scratch_folder() as folder:
            system.budget, system.top_k, system.folder = self._budget, self._top_k, folder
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

    def recall(self, now: int) -> list[str]:
        self.seconds = 0.0
        with self._timed():
            texts = self._texts("recall", self._system.recall(self._script.log.texts[now]))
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

    def feedback(self, hit: bool, helped: Sequence[str] | None) -> None:
        with self._timed():
            self._system.feedback(hit, helped)

    def remember(self, now: int) -> None:
        log = self._script.log
        self.reader.tell(now)
        with self._timed():
            self._system.remember(log.texts[now], log.answer_text(now))
        seconds = self.seconds
        self.held.update(self._texts("contents", self._system.contents()))
        self.seconds = seconds
        if self.held.tokens > self._budget:
            raise self._fault(
                "remember",
                f"left {self.held.tokens:,} tokens after task {now}, over the budget of "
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
        width = len(self._script.tasks[0].query)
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
