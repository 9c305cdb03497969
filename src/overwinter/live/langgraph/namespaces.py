"""The bounded namespaces of a store. Each is opened when it is first used."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from time import monotonic
from typing import TypeVar
from weakref import WeakValueDictionary

from langgraph.store.base import Item, PutOp, SearchOp

from overwinter.live.forking import PerProcess
from overwinter.live.langgraph.bounded_namespace import BoundedNamespace, Setup
from overwinter.live.langgraph.inner import HIDDEN, Labels
from overwinter.live.limits import checked_count
from overwinter.live.notes import to_text

K = TypeVar("K")
V = TypeVar("V")
Budget = int | Callable[[Labels], int | None]
_NEWEST = 20  # items that each search checks for changes made around us
_RECENT = 1_000  # namespaces whose notes stay in RAM


class Namespaces:
    def __init__(self, setup: Setup, budget: Budget) -> None:
        self.setup = setup
        self._budget = budget if callable(budget) else checked_count("budget", budget, 1)
        self._lock = PerProcess(threading.Lock)
        self._recent: OrderedDict[Labels, BoundedNamespace] = OrderedDict()
        # One that a thread still uses must not be opened twice.
        self._open: WeakValueDictionary[Labels, BoundedNamespace] = WeakValueDictionary()
        self._under: OrderedDict[Labels, tuple[float, set[Labels]]] = OrderedDict()
        self._adopted: set[Labels] = set()

    def budget(self, labels: Labels) -> int | None:
        if not labels or labels[0] == HIDDEN:
            return None
        return self._budget(labels) if callable(self._budget) else self._budget

    def get(self, labels: Labels) -> BoundedNamespace | None:
        """None if the namespace has no budget."""
        budget = self.budget(labels)
        if budget is None:
            return None
        with self._lock():
            bounded = self._open.get(labels) or BoundedNamespace(self.setup, labels, budget)
            self._open[labels] = bounded
            keep_recent(self._recent, labels, bounded)
        return bounded

    def under(self, prefix: Labels, *, relist: bool = False) -> list[Labels]:
        """List the namespaces with this prefix, and adopt any that is new to us."""
        with self._lock():
            until, found = self._under.get(prefix, (0.0, set()))
            is_due = relist or monotonic() >= until
            if is_due:  # listed from now, so that a put during the listing is not missed
                found = set()
                keep_recent(self._under, prefix, (0.0, found))
        if is_due:
            listed = self.setup.inner.under(prefix)
            with self._lock():
                found.update(listed)
                keep_recent(self._under, prefix, (monotonic() + self.setup.rescan, found))
        with self._lock():
            namespaces = sorted(found)
        for labels in namespaces:
            if (relist or labels not in self._adopted) and (bounded := self.get(labels)):
                with bounded.in_step(scan=relist):
                    self._adopted.add(labels)
        return namespaces

    def open_under(self, prefix: Labels) -> list[BoundedNamespace]:
        with self._lock():
            found = [each for labels, each in self._open.items() if labels[: len(prefix)] == prefix]
        return [each for each in found if each.is_open]

    def notice(self, prefix: Labels) -> None:
        """Find what others have just put under a prefix. The SQL stores list the newest first."""
        grouped: dict[Labels, list[Item]] = {}
        for item in self.setup.inner.search(SearchOp(prefix, limit=_NEWEST, refresh_ttl=False)):
            if item.namespace[: len(prefix)] == prefix:
                grouped.setdefault(item.namespace, []).append(item)
        self._list(set(grouped))
        for labels, items in grouped.items():
            if bounded := self.get(labels):
                with bounded.in_step():
                    bounded.notice(items)

    def scan(self, prefix: Labels) -> None:
        """Scan all with this prefix, also those whose items have all expired or been archived."""
        in_store, database = self.under(prefix, relist=True), self.setup.database
        statement = "SELECT name FROM overwinter_spaces WHERE settings LIKE ?"
        names = database.transact(lambda: database.run(statement, ['%"of_store"%']), writes=False)
        for labels in {tuple(to_text(name).split(".")) for (name,) in names} - set(in_store):
            if labels[: len(prefix)] == prefix and (bounded := self.get(labels)):
                with bounded.in_step(scan=True):
                    pass

    def put(self, puts: Sequence[PutOp]) -> None:
        """If any item cannot fit, none is put."""
        grouped: dict[Labels, dict[str, PutOp]] = {}
        for put in puts:
            grouped.setdefault(put.namespace, {})[put.key] = put  # the last one counts
        unbounded: list[PutOp] = []
        ready = []
        for labels, by_key in grouped.items():
            if bounded := self.get(labels):
                with bounded.in_step():
                    items = bounded.described(list(by_key.values()))
                ready.append((bounded, list(by_key.values()), self.setup.indexing.drafts(items)))
            else:
                unbounded += by_key.values()
        # An item may have been evicted while its namespace had a budget.
        deleted = [put for put in unbounded if put.value is None]
        archived = [put._replace(namespace=(HIDDEN, *put.namespace)) for put in deleted]
        self.setup.inner.batch(unbounded + archived)
        for bounded, group, drafts in ready:
            with bounded.in_step():
                bounded.put(group, drafts)
        self._list({put.namespace for put in puts if put.value is not None})

    def close(self) -> None:
        for bounded in list(self._open.values()):
            bounded.close()
        with self.setup.database.lock:
            self.setup.database.close()

    def _list(self, namespaces: set[Labels]) -> None:
        with self._lock():
            for labels in namespaces:
                for length in range(len(labels) + 1):
                    if labels[:length] in self._under:
                        self._under[labels[:length]][1].add(labels)


def keep_recent(recent: OrderedDict[K, V], key: K, value: V) -> None:
    recent[key] = value
    recent.move_to_end(key)
    if len(recent) > _RECENT:
        recent.popitem(last=False)
