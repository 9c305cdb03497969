"""The bounded namespaces of a store. Each is opened when it is first used."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from time import monotonic
from typing import TypeVar
from weakref import WeakValueDictionary

from langgraph.store.base import ListNamespacesOp, MatchCondition, PutOp

from overwinter.live.langgraph.inner import HIDDEN, Namespace
from overwinter.live.langgraph.shelf import Setup, Shelf
from overwinter.live.limits import checked_count

K = TypeVar("K")
V = TypeVar("V")
Budget = int | Callable[[Namespace], int | None]
_RECENT = 1_000  # namespaces whose notes stay in RAM


class Shelves:
    def __init__(self, setup: Setup, budget: Budget) -> None:
        self.setup = setup
        self._budget = budget if callable(budget) else checked_count("budget", budget, 1)
        self._lock = threading.Lock()
        self._recent: OrderedDict[Namespace, Shelf] = OrderedDict()
        # A shelf that a thread still uses must not be opened twice.
        self._open: WeakValueDictionary[Namespace, Shelf] = WeakValueDictionary()
        self._under: OrderedDict[Namespace, tuple[float, set[Namespace]]] = OrderedDict()
        self._adopted: set[Namespace] = set()

    def budget(self, namespace: Namespace) -> int | None:
        if not namespace or namespace[0] == HIDDEN:
            return None
        return self._budget(namespace) if callable(self._budget) else self._budget

    def get(self, namespace: Namespace) -> Shelf | None:
        """Open a namespace's shelf. Returns None if the namespace has no budget."""
        budget = self.budget(namespace)
        if budget is None:
            return None
        with self._lock:
            shelf = self._open.get(namespace) or Shelf(self.setup, namespace, budget)
            self._open[namespace] = shelf
            keep_recent(self._recent, namespace, shelf)
        return shelf

    def under(self, prefix: Namespace, *, scan: bool = False) -> list[Namespace]:
        """List the namespaces with this prefix, and adopt any that is new to us."""
        with self._lock:
            until, found = self._under.get(prefix, (0.0, set()))
            is_due = scan or monotonic() >= until
            if is_due:  # listed from now, so that a put during the listing is not missed
                found = set()
                keep_recent(self._under, prefix, (0.0, found))
        if is_due:
            conditions = (MatchCondition("prefix", prefix),) if prefix else None
            listed = self.setup.inner.namespaces(ListNamespacesOp(conditions, limit=2**31 - 1))
            with self._lock:
                found.update(each for each in listed if each[: len(prefix)] == prefix)
                keep_recent(self._under, prefix, (monotonic() + self.setup.rescan, found))
        with self._lock:
            namespaces = sorted(found)
        for namespace in namespaces:
            if (scan or namespace not in self._adopted) and (shelf := self.get(namespace)):
                with shelf.in_step(scan=scan):
                    self._adopted.add(namespace)
        return namespaces

    def put(self, puts: Sequence[PutOp]) -> None:
        """Put items in one batch. If any item cannot fit, none is put."""
        indexing = self.setup.indexing
        grouped: dict[Namespace, dict[str, PutOp]] = {}
        for put in puts:
            grouped.setdefault(put.namespace, {})[put.key] = put  # the last one counts
        with ExitStack() as locks:
            ops: list[PutOp] = []
            changes = []
            for namespace in sorted(grouped):  # in one order, or two threads could deadlock
                group = grouped[namespace].values()
                ops += group
                if shelf := self.get(namespace):
                    locks.enter_context(shelf.in_step())
                    items = [indexing.describe(put) for put in group if put.value is not None]
                    shelf.has_several_texts |= any(item.has_several_texts for item in items)
                    deleted = [put.key for put in group if put.value is None]
                    changes.append((shelf, indexing.drafts(shelf.fitted(items)), deleted))
                    ops += map(shelf.archive.beside, group)
            self.setup.inner.batch(ops)
            self._list({put.namespace for put in puts if put.value is not None})
            for shelf, drafts, deleted in changes:
                shelf.note(drafts, deleted)

    def close(self) -> None:
        for shelf in list(self._open.values()):
            if "space" in vars(shelf):
                shelf.space.close()
        with self.setup.database.lock:
            self.setup.database.close()

    def _list(self, namespaces: set[Namespace]) -> None:
        with self._lock:
            for namespace in namespaces:
                for length in range(len(namespace) + 1):
                    if namespace[:length] in self._under:
                        self._under[namespace[:length]][1].add(namespace)


def keep_recent(recent: OrderedDict[K, V], key: K, value: V) -> None:
    recent[key] = value
    recent.move_to_end(key)
    if len(recent) > _RECENT:
        recent.popitem(last=False)
