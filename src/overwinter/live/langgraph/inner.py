"""The user's store, called from any thread, with our own namespaces hidden."""

import asyncio
import threading
from collections.abc import Callable, Collection, Coroutine, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, TypeVar

from langgraph.store.base import (
    BaseStore,
    GetOp,
    Item,
    ListNamespacesOp,
    MatchCondition,
    Op,
    SearchItem,
    SearchOp,
)
from langgraph.store.memory import InMemoryStore

from overwinter.live.database import Database
from overwinter.live.forking import PerProcess

T = TypeVar("T")
Labels = tuple[str, ...]  # a namespace's name, as LangGraph has it
Place = tuple[Labels, str]  # of an item: its namespace and its key

HIDDEN = "overwinter-archive"  # the first label of our namespaces
_MARKS = {"BaseSqliteStore": "?", "BasePostgresStore": "%s"}  # for a value in SQL
_ALL = 2**31 - 1  # one page for all: paging the SQL stores can skip items with equal times


class Inner:
    def __init__(self, store: BaseStore) -> None:
        self.store = store
        self._loops: PerProcess[list[asyncio.AbstractEventLoop]] = PerProcess(list)
        self.use_loop(getattr(store, "_loop", None) or _running_loop())
        self.embeddings = getattr(store, "embeddings", None)
        self._only_awaits = hasattr(self.embeddings, "afunc")
        self._is_in_memory = isinstance(store, InMemoryStore)
        self._lock: Callable[[], AbstractContextManager[object]]  # the others have their own
        self._lock = PerProcess(threading.Lock) if self._is_in_memory else nullcontext

    @property
    def default_ttl(self) -> float | None:
        return (self.store.ttl_config or {}).get("default_ttl") if self.store.supports_ttl else None

    def use_loop(self, loop: asyncio.AbstractEventLoop | None) -> None:
        """Run an async embedder in this loop from now on, since its client may be tied to it."""
        self._loops()[:] = [loop] if loop else []

    def locked(self, database: Database, name: str) -> AbstractContextManager[None]:
        """The lock on a namespace among processes, if they can share the store."""
        return nullcontext() if self._is_in_memory else database.locked(name)

    def check_thread(self) -> None:
        """Refuse a sync call from an async store's own event loop, where it would deadlock."""
        loop = _running_loop()
        if loop and (self._only_awaits or loop is getattr(self.store, "_loop", None)):
            raise asyncio.InvalidStateError(
                f"this {type(self.store).__name__} is async, so in the event loop await the async "
                "method, such as `aput`, or else use `asyncio.to_thread`."
            )

    def batch(self, ops: Sequence[Op]) -> list[Any]:
        if not ops:
            return []
        with self._lock():
            return list(
                self._wait(self.store.abatch(ops)) if self._only_awaits else self.store.batch(ops)
            )

    def embed_documents(self, texts: list[str]) -> Any:
        assert self.embeddings
        if self._only_awaits:
            return self._wait(self.embeddings.aembed_documents(texts))
        return self.embeddings.embed_documents(texts)

    def embed_queries(self, texts: list[str]) -> Any:
        assert self.embeddings
        if self._only_awaits:
            return [self._wait(self.embeddings.aembed_query(text)) for text in texts]
        return list(map(self.embeddings.embed_query, texts))

    def get(self, places: Sequence[Place], *, refresh_ttl: bool = False) -> list[Item | None]:
        return self.batch([GetOp(*place, refresh_ttl) for place in places])

    def ttls(self, namespace: Labels, keys: Sequence[str]) -> dict[str, float | None]:
        """Items' times to live, which only the table of one of LangGraph's SQL stores tells."""
        bases = {cls.__name__ for cls in type(self.store).__mro__}
        mark = next((_MARKS[name] for name in bases & _MARKS.keys()), None)
        if not (mark and keys and self.store.ttl_config):
            return {}
        wanted = f"prefix = {mark} AND key IN ({', '.join([mark] * len(keys))})"
        query = f"SELECT key, ttl_minutes FROM store WHERE {wanted}", [".".join(namespace), *keys]
        opened = self.store._cursor()  # noqa: SLF001 (the one way that all four have)

        async def fetched() -> Any:
            async with opened as cursor:
                await cursor.execute(*query)
                return await cursor.fetchall()

        if hasattr(opened, "__aenter__"):
            rows = asyncio.run_coroutine_threadsafe(fetched(), self.store._loop).result()  # noqa: SLF001
        else:
            with opened as cursor:
                rows = cursor.execute(*query).fetchall()
        return {key: ttl for key, ttl in (r.values() if isinstance(r, dict) else r for r in rows)}  # noqa: C416

    def matches(self, prefix: Labels, filter: dict[str, Any] | None = None) -> list[SearchItem]:
        return self.search(SearchOp(prefix, filter, _ALL, refresh_ttl=False))

    def items(self, namespace: Labels) -> dict[str, Item]:
        """The items of exactly this namespace, by key."""
        return {item.key: item for item in self.matches(namespace) if item.namespace == namespace}

    def namespaces(self, op: ListNamespacesOp) -> list[Labels]:
        return self._page(op, lambda namespace: namespace[:1] != (HIDDEN,))

    def under(self, prefix: Labels) -> list[Labels]:
        conditions = (MatchCondition("prefix", prefix),) if prefix else None
        listed = self.namespaces(ListNamespacesOp(conditions, limit=_ALL))
        return [each for each in listed if each[: len(prefix)] == prefix]

    def search(self, op: SearchOp, without: Collection[Place] = ()) -> list[SearchItem]:
        # The SQL stores take a prefix's last label for the start of one.
        may_meet_ours = HIDDEN.startswith(".".join(op.namespace_prefix))
        if not may_meet_ours and not without:
            return list(self.batch([op])[0])
        if op.filter and not op.namespace_prefix:
            found = self._search_apart(op, without)
        else:
            found = self._page(
                op._replace(refresh_ttl=False),
                lambda item: item.namespace[:1] != (HIDDEN,) and place_of(item) not in without,
            )
        self.refresh(found, op)
        return found

    def refresh(self, items: Sequence[Item], op: SearchOp) -> None:
        """Refresh the items' time to live, as the store's own search would have done."""
        if op.refresh_ttl and self.store.supports_ttl:
            self.get(list(map(place_of, items)), refresh_ttl=True)

    def _search_apart(self, op: SearchOp, without: Collection[Place]) -> list[SearchItem]:
        """Search under each first label, since a filter can fail on our own records."""
        end, firsts = op.offset + op.limit, self.namespaces(ListNamespacesOp(None, 1, _ALL))
        each = op._replace(offset=0, limit=min(end + len(without), _ALL), refresh_ttl=False)
        pages = self.batch([each._replace(namespace_prefix=first) for first in firsts])
        by_place = {place_of(item): item for page in pages for item in page}
        found = [i for p, i in by_place.items() if p not in without and p[0][0] != HIDDEN]
        if op.query and self.embeddings:
            found.sort(key=lambda item: (item.score is None, -(item.score or 0)))
        elif not self._is_in_memory:
            found.sort(key=lambda item: item.updated_at, reverse=True)
        return found[op.offset : end]

    def _page(self, op: SearchOp | ListNamespacesOp, counts: Callable[[Any], bool]) -> list[Any]:
        """Return one page of results, skipping those for which `counts` is false."""
        end = limit = op.offset + op.limit
        while True:
            found = self.batch([op._replace(offset=0, limit=min(limit, _ALL))])[0]
            kept = list(filter(counts, found))
            if len(kept) >= end or len(found) < limit:
                return kept[op.offset : end]
            limit *= 4

    def _wait(self, work: Coroutine[Any, Any, T]) -> T:
        for loop in self._loops()[:]:
            if loop.is_running():
                return asyncio.run_coroutine_threadsafe(work, loop).result()
        return asyncio.run(work)


def place_of(item: Item) -> Place:
    return item.namespace, item.key


def _running_loop() -> asyncio.AbstractEventLoop | None:
    try:
        return asyncio.get_running_loop()
    except RuntimeError:
        return None
