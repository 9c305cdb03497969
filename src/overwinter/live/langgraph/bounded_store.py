"""The store that a graph is compiled with."""

import asyncio
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from functools import partial
from typing import Any, Self, TypeVar

from langgraph.store.base import BaseStore, Item, ListNamespacesOp, Op, PutOp, Result, SearchOp

from overwinter.errors import OverwinterError
from overwinter.live import accounts, limits
from overwinter.live.accounts import Account
from overwinter.live.choosing import DEFAULT_POLICY, EmbedderChoice, PolicyChoice, policy_maker
from overwinter.live.database import Address, connect
from overwinter.live.langgraph.gathering import Gathering
from overwinter.live.langgraph.indexing import Indexing, Pinned, note_key
from overwinter.live.langgraph.inner import Inner, Namespace
from overwinter.live.langgraph.searching import Searches
from overwinter.live.langgraph.shelf import Setup, Shelf
from overwinter.live.langgraph.shelves import Budget, Shelves
from overwinter.live.notes import to_bytes
from overwinter.live.settings import Settings

T = TypeVar("T")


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
        embedder: As for `AgentMemory`. By default the store's own, or else "lexical".
        fields: The fields to find an item by. By default the store's own, or else the whole value.
        answer: The field that holds an item's answer. A task's item may then be merged into one
            with the same answer. By default no two items count as the same.
        pinned: A function of a namespace and a key, which is true for items never to evict.
        watch: Evict nothing and leave searches as they are, but record what the policy would do.
        rescan: Seconds between scans of a namespace, for changes made directly to your store.
        reembed: Allow another embedder than the one that `path` was made with.
        archive: How many of the latest evicted items to keep, in each namespace.
        journal: How many of the latest searches to keep for `overwinter advise`, in each.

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
        policy: PolicyChoice = DEFAULT_POLICY,
        embedder: EmbedderChoice | None = None,
        fields: Sequence[str] | None = None,
        answer: str | None = None,
        pinned: Pinned | None = None,
        watch: bool = False,
        rescan: float = 60,
        reembed: bool = False,
        archive: int = limits.ARCHIVE,
        journal: int = limits.JOURNAL,
    ) -> None:
        if not isinstance(store, BaseStore) or isinstance(store, BoundedStore):
            raise OverwinterError(f"give one of LangGraph's stores to bound, not {store!r:.60}.")
        if not isinstance(rescan, int | float) or not rescan >= 0:
            raise OverwinterError(f"`rescan` must be a number of seconds, not {rescan!r:.60}.")
        if not isinstance(watch, bool):
            raise OverwinterError(f"`watch` must be True or False, not {watch!r:.60}.")
        self.store, self._inner = store, Inner(store)
        self.supports_ttl, self.ttl_config = store.supports_ttl, store.ttl_config
        indexing = Indexing(self._inner, embedder, fields, answer, pinned)
        settings = Settings(
            budget=1 if callable(budget) else budget,  # each namespace then sets its own
            make_policy=policy_maker(policy),
            embedder=indexing.documents.name,
            watch=watch,
            archive=archive,
            journal=journal,
        )
        setup = Setup(self._inner, indexing, connect(path), settings, rescan, reembed)
        self._shelves = Shelves(setup, budget)
        self._searches = Searches(self._shelves)
        # Not the loop's own threads: an async store may need one of those while ours wait for it.
        self._threads = ThreadPoolExecutor(thread_name_prefix="overwinter")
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
        puts = [op._replace(namespace=tuple(op.namespace)) for op in ops if isinstance(op, PutOp)]
        self._shelves.put(puts)
        return [results.get(number) for number in range(len(ops))]

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        """The async form of `batch`, for the same `ops`. It works on a sync store too."""
        ops = list(ops)
        if len(ops) == 1 and not isinstance(ops[0], SearchOp):  # a retried search would count twice
            return [await self._gathering.call(ops[0])]
        return await self._in_thread(partial(self.batch, ops))

    def report(
        self,
        namespace: Namespace,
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
        for name in self._shelves.under(prefix) or [prefix]:
            if shelf := self._shelves.get(name):
                here = (each for each in given if getattr(each, "namespace", name) == name)
                keys = None if helped is None else {getattr(each, "key", each) for each in here}
                with shelf.in_step():
                    counted |= shelf.report(query, keys, None if success is None else bool(success))
        return counted

    def adopt(self, prefix: Namespace = ()) -> None:
        """Bring the namespaces under `prefix` within their budgets now, and not as each is used."""
        self._check_usable()
        self._shelves.under(_checked(prefix), scan=True)

    def tokens(self, namespace: Namespace) -> int:
        """The tokens that the items of `namespace` take."""
        with self._shelf(namespace) as shelf:
            return shelf.space.tokens()

    def archived(self, namespace: Namespace) -> list[Item]:
        """The items evicted from `namespace`, latest first. Their `updated_at` says when."""
        with self._shelf(namespace) as shelf:
            return shelf.archive.items()

    def restore(self, namespace: Namespace, key: str) -> None:
        """Bring the evicted item `key` back to `namespace`. Others are evicted if it needs room."""
        with self._shelf(namespace) as shelf:
            shelf.restore(str(key))

    def why(self, namespace: Namespace, key: str) -> Account:
        """When the item `key` of `namespace` last helped, and why it is kept or was evicted."""
        with self._shelf(namespace) as shelf:
            space, name = shelf.space, to_bytes(note_key(str(key)))
            found = space.look(lambda: accounts.accounts(space.rows, "AND key = ?", name))
        if not found:
            raise OverwinterError(f"the policy has no record of {key!r:.80} in {namespace}.")
        return found[0]

    def forget(self, namespace: Namespace, *keys: str) -> None:
        """Delete these `keys` of `namespace`, and erase their text from `path` too. It is slow."""
        with self._shelf(namespace) as shelf:
            deletions = [PutOp(shelf.namespace, str(key), None) for key in keys]
            self._inner.batch([*deletions, *map(shelf.archive.beside, deletions)])
            shelf.evict(shelf.space.forget([note_key(str(key)) for key in keys]))

    async def areport(self, namespace: Namespace, query: str, **outcome: Any) -> bool:
        """The async form of `report`. Give `namespace`, `query`, and the `outcome` as keywords."""
        return await self._in_thread(partial(self.report, namespace, query, **outcome))

    async def aarchived(self, namespace: Namespace) -> list[Item]:
        """The async form of `archived`, for the same `namespace`."""
        return await self._in_thread(partial(self.archived, namespace))

    async def arestore(self, namespace: Namespace, key: str) -> None:
        """The async form of `restore`, for the same `namespace` and `key`."""
        await self._in_thread(partial(self.restore, namespace, key))

    def close(self) -> None:
        """Close the database at `path`. Nothing is lost without this. Your store stays open."""
        self._is_closed = True
        self._threads.shutdown(wait=False)
        self._shelves.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __getattr__(self, name: str) -> Any:
        """Pass other attributes, such as `setup` and `sweep_ttl`, to the wrapped store."""
        if name.startswith("_") or name == "store":
            raise AttributeError(name)
        return getattr(self.store, name)

    @contextmanager
    def _shelf(self, namespace: Namespace) -> Iterator[Shelf]:
        self._check_usable()
        shelf = self._shelves.get(_checked(namespace))
        if shelf is None:
            raise OverwinterError(f"the namespace {namespace} has no budget.")
        with shelf.in_step():
            yield shelf

    def _check_usable(self) -> None:
        if self._is_closed:
            raise OverwinterError("this BoundedStore has been closed.")
        self._inner.check_thread()

    async def _in_thread(self, work: Callable[[], T]) -> T:
        if self._is_closed:
            self._check_usable()
        loop = self._inner.loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._threads, copy_context().run, work)


def _checked(namespace: Namespace) -> Namespace:
    is_sequence = isinstance(namespace, tuple | list)
    if not is_sequence or not all(isinstance(x, str) and x and "." not in x for x in namespace):
        raise OverwinterError(
            f"a namespace is a tuple of strings with no full stop, not {namespace!r:.60}."
        )
    return tuple(namespace)
