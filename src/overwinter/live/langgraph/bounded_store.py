"""The store that a graph is compiled with."""

import asyncio
import math
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import replace
from functools import partial
from typing import Any, Self, TypeVar

from langgraph.store.base import (
    BaseStore,
    GetOp,
    Item,
    ListNamespacesOp,
    Op,
    PutOp,
    Result,
    SearchOp,
)

from overwinter.errors import OverwinterError
from overwinter.live import accounts, limits
from overwinter.live.accounts import Account
from overwinter.live.choosing import EmbedderChoice, PolicyChoice, SearchChoice, makers, names
from overwinter.live.database import Address, connect
from overwinter.live.forking import PerProcess
from overwinter.live.langgraph.archive import get_archived
from overwinter.live.langgraph.bounded_namespace import BoundedNamespace, Setup
from overwinter.live.langgraph.gathering import Gathering
from overwinter.live.langgraph.indexing import Indexing, Pinned, item_key, note_key
from overwinter.live.langgraph.inner import Inner, Labels
from overwinter.live.langgraph.namespaces import Budget, Namespaces
from overwinter.live.langgraph.searching import Searches
from overwinter.live.notes import to_bytes
from overwinter.live.settings import Settings

T = TypeVar("T")
_RECORDS_IN_RAM = 10_000  # of evicted items, for `why`, where there is no `path`


class BoundedStore(BaseStore):  # type: ignore[misc]
    """A LangGraph store whose namespaces each keep to a budget, by a policy that studies run.

    The items stay in your store. Evicted ones move to a hidden namespace of it.

    Args:
        store: Any `BaseStore`, sync or async. The items in it are adopted.
        budget: The most tokens of JSON in each namespace. It can also be a function of the
            namespace, which returns None to leave that one unbounded.
        path: An SQLite file or a `postgresql://` address, for the vectors, the journal and what
            the policy learns. Without it, each start embeds the items again and learns afresh.
        policy: As for `AgentMemory`.
        search: As for `AgentMemory`.
        merge: As for `AgentMemory`.
        embedder: As for `AgentMemory`. By default the store's own, or else "lexical".
        fields: The fields to find an item by. By default the store's own, or else the whole value.
        answer: The field that holds an item's answer. A task's item may then be merged into one
            with the same answer. By default no two items count as the same.
        pinned: A function of a namespace and a key, which is true for items never to evict.
        watch: Evict nothing and leave searches as they are, but record what the policy would do.
        search_archive: Searches with a query find evicted items too, and a good match comes back.
        rescan: Seconds between scans of a namespace, for changes made directly to your store.
        reembed: Allow another embedder than the one that `path` was made with.
        archive: As for `AgentMemory`, in each namespace. By default no evicted item is deleted.
        journal: As for `AgentMemory`, in each namespace.

    Example:
        >>> from langgraph.store.memory import InMemoryStore
        >>> with BoundedStore(InMemoryStore(), budget=20_000) as store:
        ...     store.put(("memories",), "travel", {"text": "Lift the travel block."})
        ...     found = store.search(("memories",), query="blocked on travel")
        ...     counted = store.report(("memories",), "blocked on travel", helped=found[:1])
        ...     print(found[0].key, store.why(("memories",), "travel").helped)
        travel 1
    """

    def __init__(
        self,
        store: BaseStore,
        budget: Budget,
        *,
        path: Address = None,
        policy: PolicyChoice | None = None,
        search: SearchChoice | None = None,
        merge: bool = False,
        embedder: EmbedderChoice | None = None,
        fields: Sequence[str] | None = None,
        answer: str | None = None,
        pinned: Pinned | None = None,
        watch: bool = False,
        search_archive: bool = False,
        rescan: float = 60,
        reembed: bool = False,
        archive: float | None = None,
        journal: float | None = None,
    ) -> None:
        if not isinstance(store, BaseStore) or isinstance(store, BoundedStore):
            raise OverwinterError(f"give one of LangGraph's stores to bound, not {store!r:.60}.")
        if not isinstance(rescan, int | float) or not rescan >= 0:
            raise OverwinterError(f"`rescan` must be a number of seconds, not {rescan!r:.60}.")
        for name, flag in ("watch", watch), ("merge", merge), ("search_archive", search_archive):
            limits.checked_flag(name, flag)
        self.store, self._inner = store, Inner(store)
        self.supports_ttl, self.ttl_config = store.supports_ttl, store.ttl_config
        make_policy, make_search = makers(policy, search)
        indexing = Indexing(
            self._inner, embedder, fields, answer, pinned, make_search() is not None
        )
        settings = Settings(
            budget=1 if callable(budget) else budget,  # each namespace then sets its own
            make_policy=make_policy,
            make_search=make_search,
            merge=merge,
            embedder=indexing.documents.name,
            watch=watch,
            archive=archive,
            journal=journal,
            names=names(policy, search),
            of_store=True,
        )
        if path is None:
            archive = math.inf if archive is None else archive
            settings = replace(
                settings, archive=None if search_archive else _RECORDS_IN_RAM, journal=0
            )
        options = archive, rescan, reembed, search_archive
        setup = Setup(self._inner, indexing, connect(path), settings, *options)
        self._namespaces = Namespaces(setup, budget)
        self._searches = Searches(self._namespaces)
        # Not the loop's own threads: an async store may need one of those while ours wait for it.
        self._threads = PerProcess(partial(ThreadPoolExecutor, thread_name_prefix="overwinter"))
        self._gathering = Gathering(lambda ops: self._in_thread(partial(self.batch, ops)))
        self._is_closed = False

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        """Run `ops`. As in LangGraph's stores, the reads do not see the same batch's puts."""
        self._check_usable()
        ops = list(ops)
        results: dict[int, Result] = {}
        for number, op in enumerate(ops):
            if isinstance(op, SearchOp):
                prefix = tuple(op.namespace_prefix)
                results[number] = self._searches.search(op._replace(namespace_prefix=prefix))
            elif isinstance(op, ListNamespacesOp):
                results[number] = self._inner.namespaces(op)
        rest = {n: op for n, op in enumerate(ops) if n not in results and not isinstance(op, PutOp)}
        results.update(zip(rest, self._inner.batch(list(rest.values())), strict=True))
        gets = {n: op for n, op in rest.items() if isinstance(op, GetOp) and results[n] is None}
        results.update(zip(gets, get_archived(self._inner, list(gets.values())), strict=True))
        puts = [op._replace(namespace=tuple(op.namespace)) for op in ops if isinstance(op, PutOp)]
        self._namespaces.put(puts)
        return [results.get(number) for number in range(len(ops))]

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        """The async form of `batch`, for the same `ops`. It works on a sync store too."""
        ops = list(ops)
        if len(ops) == 1 and not isinstance(ops[0], SearchOp):  # a retried search would count twice
            return [await self._gathering.call(ops[0])]
        return await self._in_thread(partial(self.batch, ops))

    def report(
        self,
        namespace: Labels,
        query: str,
        *,
        helped: Iterable[str | Item] | None = None,
        success: bool | None = None,
    ) -> bool:
        """Tell the policy how the latest search for a query went. Do it before you put its item.

        Args:
            namespace: The prefix that was searched.
            query: What was searched for.
            helped: Those of its results that helped, or their keys. An empty list is a miss.
            success: Whether the task went well. By default, whether any item helped.

        Returns:
            Whether it counted. A second report does not, nor one 1,000 searches late.
        """
        self._check_usable()
        if (helped is None and success is None) or success not in (None, True, False):
            raise OverwinterError("`report` needs `helped`, or `success` as True or False.")
        is_list = isinstance(helped, Iterable) and not isinstance(helped, str)
        given = list(helped or ()) if is_list else []
        if not (helped is None or is_list) or not all(isinstance(x, str | Item) for x in given):
            raise OverwinterError(f"`helped` must be a list of items or keys, not {helped!r:.60}.")
        counted, prefix = False, _checked(namespace)
        for name in self._namespaces.under(prefix) or [prefix]:
            if bounded := self._namespaces.get(name):
                here = (each for each in given if getattr(each, "namespace", name) == name)
                keys = {note_key(getattr(each, "key", each)) for each in here}
                outcome = (
                    None if helped is None else keys,
                    None if success is None else bool(success),
                )
                with bounded.in_step():
                    counted |= bounded.notes.report(str(query)[: limits.LONGEST_TEXT], *outcome)
        return counted

    def adopt(self, prefix: Labels = ()) -> None:
        """Bring the namespaces under `prefix` within their budgets now, and not as each is used."""
        self._check_usable()
        self._namespaces.scan(_checked(prefix))

    def sweep_ttl(self) -> Any:
        """Have your store delete its expired items, and erase them from `path` too."""
        swept = self.store.sweep_ttl()
        if asyncio.iscoroutine(swept):
            return self._after_sweep(swept)
        self.adopt()
        return swept

    def tokens(self, namespace: Labels) -> int:
        """The tokens that the items of `namespace` take."""
        with self._in_step(namespace) as bounded:
            return bounded.notes.tokens()

    def brief(self, namespace: Labels) -> list[Item]:
        """The items of `namespace` for a prompt: pinned ones first, then in a steady order."""
        with self._in_step(namespace) as bounded:
            notes = bounded.notes.transact(lambda: accounts.at_hand(bounded.notes.rows))
            places = [(bounded.labels, item_key(note.key)) for note in notes]
            return list(filter(None, self._inner.get(places)))

    def archived(self, namespace: Labels) -> list[Item]:
        """The items evicted from `namespace`, latest first. Their `updated_at` says when."""
        with self._in_step(namespace) as bounded:
            return bounded.archive.items()

    def restore(self, namespace: Labels, key: str) -> None:
        """Bring the evicted item `key` back to `namespace`. Others are evicted if it needs room."""
        with self._in_step(namespace) as bounded:
            bounded.restore(str(key))

    def why(self, namespace: Labels, key: str) -> Account:
        """When the item `key` of `namespace` last helped, and why it is kept or was evicted."""
        with self._in_step(namespace) as bounded:
            notes, name = bounded.notes, to_bytes(note_key(str(key)))
            found = notes.transact(lambda: accounts.accounts(notes.rows, "AND key = ?", name))
        if not found:
            raise OverwinterError(f"the policy has no record of {key!r:.80} in {namespace}.")
        return found[0]

    def forget(self, namespace: Labels, *keys: str) -> None:
        """Delete these `keys` of `namespace`, and rewrite `path` so that no copy stays in it."""
        with self._in_step(namespace) as bounded:
            bounded.put([PutOp(bounded.labels, str(key), None) for key in keys], drafts=[])
            bounded.notes.forget([])

    def erase(self, namespace: Labels) -> None:
        """Delete all of `namespace`: its items, archive and queries, and what it has learned."""
        with self._in_step(namespace) as bounded:
            bounded.erase()

    async def areport(self, namespace: Labels, query: str, **outcome: Any) -> bool:
        """The async form of `report`. Give `namespace`, `query`, and the `outcome` as keywords."""
        return await self._in_thread(partial(self.report, namespace, query, **outcome))

    async def aadopt(self, prefix: Labels = ()) -> None:
        """The async form of `adopt`, for the same `prefix`."""
        await self._in_thread(partial(self.adopt, prefix))

    async def aarchived(self, namespace: Labels) -> list[Item]:
        """The async form of `archived`, for the same `namespace`."""
        return await self._in_thread(partial(self.archived, namespace))

    async def arestore(self, namespace: Labels, key: str) -> None:
        """The async form of `restore`, for the same `namespace` and `key`."""
        await self._in_thread(partial(self.restore, namespace, key))

    def close(self) -> None:
        """Close the database at `path`. Nothing is lost without this. Your store stays open."""
        self._is_closed = True
        self._threads().shutdown(wait=False)
        self._namespaces.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __getattr__(self, name: str) -> Any:
        """Pass other attributes, such as `setup`, to the wrapped store."""
        if name.startswith("_") or name == "store":
            raise AttributeError(name)
        return getattr(self.store, name)

    @contextmanager
    def _in_step(self, namespace: Labels) -> Iterator[BoundedNamespace]:
        self._check_usable()
        bounded = self._namespaces.get(_checked(namespace))
        if bounded is None:
            raise OverwinterError(f"the namespace {namespace} has no budget.")
        with bounded.in_step():
            yield bounded

    async def _after_sweep(self, sweep: Awaitable[int]) -> int:
        swept = await sweep
        await self.aadopt()
        return swept

    def _check_usable(self) -> None:
        if self._is_closed:
            raise OverwinterError("this BoundedStore has been closed.")
        self._inner.check_thread()

    async def _in_thread(self, work: Callable[[], T]) -> T:
        if self._is_closed:
            self._check_usable()
        self._inner.use_loop(loop := asyncio.get_running_loop())
        return await loop.run_in_executor(self._threads(), copy_context().run, work)


def _checked(namespace: Labels) -> Labels:
    is_sequence = isinstance(namespace, tuple | list)
    if not is_sequence or not all(isinstance(x, str) and x and "." not in x for x in namespace):
        raise OverwinterError(
            f"a namespace is a tuple of strings with no full stop, not {namespace!r:.60}."
        )
    return tuple(namespace)
