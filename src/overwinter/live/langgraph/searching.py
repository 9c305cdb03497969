"""A search with a query: by the policy where it can, and otherwise by similarity alone."""

import threading
from collections import OrderedDict
from collections.abc import Collection, Sequence

from langgraph.store.base import GetOp, Item, SearchItem, SearchOp

from overwinter.live.forking import PerProcess
from overwinter.live.langgraph.archive import get_archived
from overwinter.live.langgraph.bounded_namespace import BoundedNamespace
from overwinter.live.langgraph.indexing import NOT_INDEXED, item_key, note_key
from overwinter.live.langgraph.inner import Inner, Labels, Place, place_of
from overwinter.live.langgraph.namespaces import Namespaces, keep_recent
from overwinter.live.limits import LONGEST_TEXT
from overwinter.models.embedding import Vectors

_MOST_CHOSEN = 100  # a larger limit is a listing in the order of similarity


class Searches:
    def __init__(self, namespaces: Namespaces) -> None:
        self._namespaces = namespaces
        self._inner, self._indexing = namespaces.setup.inner, namespaces.setup.indexing
        self._searches_archive = namespaces.setup.searches_archive
        self._lock = PerProcess(threading.Lock)
        self._first_pages: OrderedDict[tuple[Labels, str], set[Place]] = OrderedDict()

    def search(self, op: SearchOp) -> list[SearchItem]:
        if op.query:
            self._namespaces.notice(op.namespace_prefix)
        under = self._namespaces.under(op.namespace_prefix) or [op.namespace_prefix]
        if not op.query or op.limit < 1 or not any(map(self._namespaces.budget, under)):
            return self._inner.search(op)
        if op.offset:
            return self._later_page(op)
        if len(under) == 1 and (bounded := self._namespaces.get(under[0])):
            self._indexing.queries.vector(op.query)  # slow, so before the lock
            with bounded.in_step():
                chooses = self._policy_can_choose(op, bounded)
                found = self._chosen(op, bounded) if chooses else self._nearest(op)
                if not chooses:
                    self._tell(bounded, op, found)
        else:
            found = self._nearest(op)
            for namespace in sorted({item.namespace for item in found}):
                if bounded := self._namespaces.get(namespace):
                    with bounded.in_step():
                        self._tell(bounded, op, found)
        if not op.filter:
            with self._lock():
                page = set(map(place_of, found))
                keep_recent(self._first_pages, (op.namespace_prefix, op.query), page)
        return found

    def _policy_can_choose(self, op: SearchOp, bounded: BoundedNamespace) -> bool:
        """Whether the policy can rank this search: a whole namespace, with one vector an item."""
        indexing = self._indexing
        if indexing.store_can_rank and (bounded.has_several_texts or not indexing.is_cosine):
            return False
        return not op.filter and op.limit <= _MOST_CHOSEN and not bounded.settings.watch

    def _chosen(self, op: SearchOp, bounded: BoundedNamespace) -> list[SearchItem]:
        """The policy's choice, sorted by score, since callers sort and cut results by that."""
        asked = op.query[:LONGEST_TEXT], self._vectors(op), op.limit
        recalled = bounded.notes.recall(*asked, archived=self._searches_archive)
        keys = [item_key(note.key) for note in recalled.notes if note.cue != NOT_INDEXED]
        gets = [GetOp(bounded.labels, key, op.refresh_ttl) for key in keys]
        items = (get_archived if self._searches_archive else Inner.batch)(self._inner, gets)
        if not all(items):
            bounded.scan()
        found = self._scored(op, bounded, [item for item in items if item])
        if len(found) < min(op.limit, len(bounded.notes.replica.index.by_key)):
            found += self._nearest(
                op._replace(limit=op.limit - len(found)), set(map(place_of, found))
            )
        return _best_first(found)

    def _tell(self, bounded: BoundedNamespace, op: SearchOp, found: Sequence[SearchItem]) -> None:
        keys = [note_key(item.key) for item in found if item.namespace == bounded.labels]
        query, count = op.query[:LONGEST_TEXT], bounded.settings.top_k
        bounded.notes.recall(query, self._vectors(op), count, keys[:_MOST_CHOSEN])

    def _vectors(self, op: SearchOp) -> list[Vectors]:
        queries = self._indexing.queries
        return [queries.vector(op.query), *queries.passages(op.query[:LONGEST_TEXT])]

    def _later_page(self, op: SearchOp) -> list[SearchItem]:
        """Continue from the first page that was returned, so that no item repeats or is missed."""
        with self._lock():
            first = self._first_pages.get((op.namespace_prefix, op.query), set())
        if op.filter or len(first) > op.offset:
            return self._nearest(op)
        return self._nearest(op._replace(offset=op.offset - len(first)), first)

    def _nearest(self, op: SearchOp, without: Collection[Place] = ()) -> list[SearchItem]:
        if not self._searches_archive:
            return self._nearest_held(op, without)
        found = self._nearest_held(op._replace(offset=0, limit=op.offset + op.limit), without)
        for bounded in self._namespaces.open_under(op.namespace_prefix):
            others = {*without, *map(place_of, found)}
            items = [i for i in bounded.archive.matches(op.filter) if place_of(i) not in others]
            found += self._scored(op, bounded, items)
        return _best_first(found)[op.offset : op.offset + op.limit]

    def _nearest_held(self, op: SearchOp, without: Collection[Place]) -> list[SearchItem]:
        if self._indexing.store_can_rank:
            return self._inner.search(op, without)
        grouped: dict[Labels, list[SearchItem]] = {}
        for item in self._inner.matches(op.namespace_prefix, op.filter):
            if place_of(item) not in without:
                grouped.setdefault(item.namespace, []).append(item)
        found = []
        for namespace, items in grouped.items():
            bounded = self._namespaces.get(namespace)
            found += self._scored(op, bounded, items) if bounded and bounded.is_open else items
        page = _best_first(found)[op.offset : op.offset + op.limit]
        self._inner.refresh(page, op)
        return page

    def _scored(
        self, op: SearchOp, bounded: BoundedNamespace, items: Sequence[Item]
    ) -> list[SearchItem]:
        """Score items by cosine similarity, as LangGraph does."""
        query, scored = self._indexing.queries.vector(op.query), []
        for item in items:
            note = bounded.notes.replica.index.by_key.get(note_key(item.key))
            score = float(query.dot(note.vector)) if note and note.cue != NOT_INDEXED else None
            times = item.created_at, item.updated_at
            scored.append(SearchItem(item.namespace, item.key, item.value, *times, score))
        return scored


def _best_first(items: Sequence[SearchItem]) -> list[SearchItem]:
    return sorted(items, key=lambda item: (item.score is None, -(item.score or 0)))
