"""Which notes a recall shows: the policy's choice, with pinned and archived ones, within limits."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from overwinter.live.notes import Metadata, StoredNote
from overwinter.memory.entry import Entry
from overwinter.memory.harness import Harness
from overwinter.memory.policy import Policy
from overwinter.memory.search import Match
from overwinter.memory.searches.hybrid import Hybrid
from overwinter.memory.store import Store
from overwinter.memory.task import Task

_SURE_COSINE = 0.2  # below it, a note cannot have a full score


class Selection(Store):
    """Some entries of other stores, for a search to choose among."""

    def __init__(self, entries: Iterable[Entry], harness: Harness) -> None:
        super().__init__(harness.ledger)
        self._by_row = list(entries)
        self._by_key = {entry.key: entry for entry in self._by_row}
        for row, entry in enumerate(self._by_row):
            self._rows[entry.kind][entry] = row

    def __contains__(self, entry: object) -> bool:
        return isinstance(entry, Entry) and self._by_key.get(entry.key) is entry


class Showing(Harness):
    """A harness that keeps the search's scores, which a policy's contexts leave out."""

    def __init__(self, policy: Policy, **options: Any) -> None:
        super().__init__(policy, **options)
        self._found: dict[Store, Sequence[Match]] = {}  # the latest, in each store

    def find(self, task: Task, store: Store) -> Sequence[Match]:
        found = self._found[store] = super().find(task, store)
        return found

    def merged(
        self, task: Task, context: Sequence[Entry], others: Sequence[Store]
    ) -> dict[Entry, float]:
        """Add the best of other stores to a context, each before the first with a lower score.

        The scores are cosines if the policy searches in its own way.
        """
        if self.search is None:
            found = [e for store in others for e in store.search(task.query, self.ledger.top_k)]
            scores = {entry: float(task.query.dot(entry.vector)) for entry in (*context, *found)}
        else:
            scores = dict(match for store in others for match in self.find(task, store))
            found = list(scores)
            for own in {entry.store for entry in context if entry.store is not None}:
                scores.update(self._found[own])
        self._found.clear()
        shown = list(context)
        for entry in found:
            lower = (n for n, each in enumerate(shown) if scores[each] < scores[entry])
            shown.insert(next(lower, len(shown)), entry)
        if isinstance(self.search, Hybrid):
            return {entry: min(scores[entry], _most_score(task, entry)) for entry in shown}
        return {entry: scores[entry] for entry in shown}

    def among(self, task: Task, entries: Sequence[Entry]) -> dict[Entry, float]:
        """The best of these entries. `hybrid` may know one only by another that has its answer."""
        known_by = {entry: entry for entry in entries}
        if isinstance(self.search, Hybrid):
            for entry in entries:
                known_by.setdefault(self.search.stand_in(entry), entry)
        scores = self.merged(task, [], [Selection(known_by, self)] if entries else [])
        return {known_by[entry]: score for entry, score in scores.items()}


def _most_score(task: Task, entry: Entry) -> float:
    """`hybrid` scores how far a note stands out, as the one odd note does for any odd query."""
    asked, own = np.array([task.query, *task.passages]), np.array([entry.vector, *entry.passages])
    return float(asked.dot(own.T).max()) / _SURE_COSINE


def within(
    ranked: Mapping[StoredNote, float], count: int, min_score: float, max_tokens: int | None
) -> dict[StoredNote, float]:
    """The first notes that the limits allow, with scores from 0 to 1.

    An archived note adds nothing to a better one with its answer.
    """
    shown: dict[StoredNote, float] = {}
    room, answers = math.inf if max_tokens is None else max_tokens, set()
    for note, found in ranked.items():
        score, is_twin = min(max(found, 0.0), 1.0), note.answer and note.answer in answers
        tokens = note.entry.tokens
        if score >= min_score and tokens <= room and not (is_twin and note.state == "archived"):
            shown[note], room = score, room - tokens
            answers.add(note.answer)
        if len(shown) == count:
            break
    return shown


def matches(metadata: Metadata | None, where: Mapping[str, Any]) -> bool:
    """Whether it has each wanted value. A list, on either side, stands for any of its items."""
    return metadata is not None and all(
        name in metadata and any(each in _listed(metadata[name]) for each in _listed(wanted))
        for name, wanted in where.items()
    )


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
