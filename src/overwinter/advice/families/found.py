"""A log that has text and no labels. Its families are found from the text."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from overwinter.advice.families.clusters import centred, clusters
from overwinter.advice.families.setup import FamilySetup
from overwinter.advice.setup import log_name
from overwinter.arrays import Ints
from overwinter.files import write_if_changed
from overwinter.layout import Layout
from overwinter.logs.texts import Texts
from overwinter.models.embedding import Vectors
from overwinter.models.vectors import drop_if_changed, embedded
from overwinter.report.typeset import as_csv
from overwinter.worlds.embedders import load_embedder

# The mean cosine within a family. Chosen on Banking77's training file and curl's history.
_SIMILARITY, _LEXICAL_SIMILARITY = 0.3, 0.2
GRAINS = {"finer": 0.1, "coarser": -0.1}
_OF_THE_WORLD = ("skill_tokens", "episode_tokens", "rules", "top_k", "dormancy", "tasks_per_day")
_AT_ONCE = 10_000  # texts, whose vectors are held at full precision
_WORD, _LONG_NUMBER = re.compile(r"[^\W\d_]{2,30}"), re.compile(r"\d{4,}")
_NAME_WORDS, _KEPT_CHARACTERS = 3, 300


@dataclass(frozen=True, eq=False)
class Finder:
    source: Path
    log: Texts
    embedder: str
    given: Mapping[str, Any]
    notes: Sequence[str] = ()

    def setup(self, grain: str = "") -> "FoundSetup":
        """Writes the log with its families, as one that the user could have brought."""
        similarity = _LEXICAL_SIMILARITY if self.embedder == "lexical" else _SIMILARITY
        groups = clusters(self.vectors, similarity + GRAINS.get(grain, 0))[self.row]
        family = _largest_first(groups)
        names = _names(self.log.texts, family)
        given = {name: self.given[name] for name in _OF_THE_WORLD if name in self.given}
        columns: dict[str, Sequence[object]] = {}
        if self.log.start is not None:
            moments = self.log.start + (self.log.day * 86_400e6).round().astype("timedelta64[us]")
            columns["time"] = np.datetime_as_string(moments, "auto").tolist()
        elif self.log.has_times:
            columns["time"], given["time_format"] = [f"{d:.9f}" for d in self.log.day], "days"
        columns["family"] = [names[number] for number in family.tolist()]
        columns["text"] = [text[:_KEPT_CHARACTERS] for text in self.log.texts]
        path = Layout().histories / (grain or "families") / f"{log_name(self.source)}.csv"
        write_if_changed(path, as_csv(list(columns), zip(*columns.values(), strict=True)))
        return FoundSetup(path, given, self, family, names)

    @cached_property
    def row(self) -> Ints:
        """Of each task's vector."""
        return np.array([self._distinct[_without_ids(text)] for text in self.log.texts])

    @cached_property
    def vectors(self) -> Vectors:
        embedder, texts = load_embedder(self.embedder), list(self._distinct)
        drop_if_changed(embedder, texts)
        parts = (texts[start : start + _AT_ONCE] for start in range(0, len(texts), _AT_ONCE))
        rows = [embedded(embedder, part).vectors.astype(np.float32) for part in parts]
        return centred(np.concatenate(rows))

    @cached_property
    def _distinct(self) -> dict[str, int]:
        texts = dict.fromkeys(map(_without_ids, self.log.texts))
        return {text: row for row, text in enumerate(texts)}


@dataclass(frozen=True, eq=False)
class FoundSetup(FamilySetup):
    finder: Finder
    family: Ints  # of each of the finder's texts, the largest family first
    names: Sequence[str]

    @property
    def notes(self) -> list[str]:
        return [*self.finder.log.notes, *self.finder.notes]

    def examples(self, family: int) -> list[str]:
        """The most typical text, and the least."""
        tasks = np.flatnonzero(self.family == family)
        vectors = self.finder.vectors[self.finder.row[tasks]]
        fit = vectors @ vectors.mean(axis=0)
        chosen = tasks[[fit.argmax(), fit.argmin()]]
        return list(dict.fromkeys(self.finder.log.texts[task] for task in chosen))


def _without_ids(text: str) -> str:
    """A ticket's number or a date says nothing of its kind."""
    return _LONG_NUMBER.sub("0", text)


def _largest_first(groups: Ints) -> Ints:
    _, first, family, sizes = np.unique(
        groups, return_index=True, return_inverse=True, return_counts=True
    )
    ranks: Ints = np.argsort(np.lexsort((first, -sizes)))[family]
    return ranks


def _names(texts: Sequence[str], family: Ints) -> list[str]:
    """A number, and the words that most mark each family out from the others."""
    inside: list[Counter[str]] = [Counter() for _ in range(family.max() + 1)]
    everywhere: Counter[str] = Counter()
    for text, number in zip(texts, family.tolist(), strict=True):
        words = list(dict.fromkeys(_WORD.findall(text[:_KEPT_CHARACTERS].casefold())))
        inside[number].update(words)
        everywhere.update(words)

    def marking(words: Counter[str]) -> list[str]:
        return sorted(words, key=lambda word: -(words[word] ** 2) / everywhere[word])[:_NAME_WORDS]

    return [" ".join([f"#{number}", *marking(words)]) for number, words in enumerate(inside, 1)]
