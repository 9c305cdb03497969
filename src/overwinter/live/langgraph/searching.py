"""A search with a query: by the policy where it can, and otherwise by similarity alone."""

import threading
from collections import OrderedDict
from collections.abc import Collection, Sequence

from langgraph.store.base import Item, SearchItem, SearchOp

from overwinter.live.langgraph.indexing import NOT_INDEXED, item_key, note_key
from overwinter.live.langgraph.inner import Namespace, Place, place_of
from overwinter.live.langgraph.shelf import Shelf
from overwinter.live.langgraph.shelves import Shelves, keep_recent
from overwinter.live.limits import LONGEST_TEXT, checked_text

_MOST_CHOSEN = 100  # a larger limit is a listing in the order of similarity


class Searches:
    def __init__(self, shelves: Shelves) -> None:
        self._shelves = shelves
        self._inner, self._indexing = shelves.setup.inner, shelves.setup.indexing
        self._lock = threading.Lock()
        self._first_pages: OrderedDict[tuple[Namespace, str], set[Place]] = OrderedDict()

    def search(self, op: SearchOp) -> list[SearchItem]:
        namespaces = self._shelves.under(op.namespace_prefix) or [op.namespace_prefix]
        if not op.query or op.limit < 1 or not any(map(self._shelves.budget, namespaces)):
            return self._inner.search(op)
        checked_text("the query", op.query, LONGEST_TEXT, may_be_blank=True)
        if op.offset:
            return self._later_page(op)
        if len(namespaces) == 1 and (shelf := self._shelves.get(namespaces[0])):
            self._indexing.queries.vector(op.query)  # slow, so before the lock
            with shelf.in_step():
                chooses = self._policy_can_choose(op, shelf)
                found = self._chosen(op, shelf) if chooses else self._nearest(op)
                if not chooses:
                    self._tell(shelf, op, found)
        else:
            found = self._nearest(op)
            for namespace in sorted({item.namespace for item in found}):
                if shelf := self._shelves.get(namespace):
                    with shelf.in_step():
                        self._tell(shelf, op, found)
        if not op.filter:
            with self._lock:
                page = set(map(place_of, found))
                keep_recent(self._first_pages, (op.namespace_prefix, op.query), page)
        return found

    def _policy_can_choose(self, op: SearchOp, shelf: Shelf) -> bool:
        """Whether the policy can rank this search: a whole namespace, with one vector an item."""
        indexing = self._indexing
        if indexing.store_can_rank and (shelf.has_several_texts or not indexing.is_cosine):
            return False
        return not op.filter and op.limit <= _MOST_CHOSEN and not shelf.settings.watch

    def _chosen(self, op: SearchOp, shelf: Shelf) -> list[SearchItem]:
        """The policy's choice, sorted by score, since callers sort and cut results by that."""
        vector = self._indexing.queries.vector(op.query)
        done = shelf.space.recall(op.query, vector, limit=op.limit)
        shelf.evict(done)
        keys = [item_key(note.key) for note in done.value.notes if note.cue != NOT_INDEXED]
        items = self._inner.get([(shelf.namespace, k) for k in keys], refresh_ttl=op.refresh_ttl)
        shelf.note([], deleted=[key for key, item in zip(keys, items, strict=True) if not item])
        found = self._scored(op, shelf, [item for item in items if item])
        if len(found) < min(op.limit, len(shelf.records)):
            found += self._nearest(
                op._replace(limit=op.limit - len(found)), set(map(place_of, found))
            )
        return _best_first(found)

    def _tell(self, shelf: Shelf, op: SearchOp, found: Sequence[SearchItem]) -> None:
        keys = [note_key(item.key) for item in found if item.namespace == shelf.namespace]
        vector = self._indexing.queries.vector(op.query)
        shelf.evict(shelf.space.recall(op.query, vector, keys[:_MOST_CHOSEN]))

    def _later_page(self, op: SearchOp) -> list[SearchItem]:
        """Continue from the first page that was returned, so that no item repeats or is missed."""
        with self._lock:
            first = self._first_pages.get((op.namespace_prefix, op.query), set())
        if op.filter or len(first) > op.offset:
            return self._nearest(op)
        return self._nearest(op._replace(offset=op.offset - len(first)), first)

    def _nearest(self, op: SearchOp, without: Collection[Place] = ()) -> list[SearchItem]:
        if self._indexing.store_can_rank:
            return self._inner.search(op, without)
        grouped: dict[Namespace, list[SearchItem]] = {}
        for item in self._inner.matches(op.namespace_prefix, op.filter):
            if place_of(item) not in without:
                grouped.setdefault(item.namespace, []).append(item)
        found = []
        for namespace, items in grouped.items():
            shelf = self._shelves.get(namespace)
            found += self._scored(op, shelf, items) if shelf else items
        page = _best_first(found)[op.offset : op.offset + op.limit]
        self._inner.refresh(page, op)
        return page

    def _scored(self, op: SearchOp, shelf: Shelf, items: Sequence[Item]) -> list[SearchItem]:
        """Score items by cosine similarity, as LangGraph does."""
        query, scored = self._indexing.queries.vector(op.query), []
        records = shelf.records
        for item in items:
            record = records.get(note_key(item.key))
            score = (
                float(query.dot(record.vector)) if record and record.cue != NOT_INDEXED else None
            )
            times = item.created_at, item.updated_at
            scored.append(SearchItem(item.namespace, item.key, item.value, *times, score))
        return scored


def _best_first(items: Sequence[SearchItem]) -> list[SearchItem]:
    return sorted(items, key=lambda item: (item.score is None, -(item.score or 0)))
