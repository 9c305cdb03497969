"""A namespace's evicted items, in a hidden namespace of the user's store.

A store does not return the `index` and `ttl` that an item was put with. So an item with its own
gets a record here from the start, and its `value` is added when it is evicted.
"""

import math
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from langgraph.store.base import GetOp, Item, PutOp
from langgraph.store.memory import InMemoryStore

from overwinter.errors import OverwinterError
from overwinter.live.langgraph.inner import HIDDEN, Inner, Labels

_AT_ONCE = 500  # items in a batch: the SQL stores make one statement of it


class NotArchivedError(OverwinterError):
    """The item is neither held nor archived."""


class Archive:
    def __init__(self, inner: Inner, namespace: Labels, budget: int) -> None:
        self._inner, self._namespace, self._budget = inner, namespace, budget
        self._hidden = (HIDDEN, *namespace)
        self.size = math.inf

    def beside(self, put: PutOp) -> PutOp:
        """The archive's write for a put or a deletion. It also drops any evicted version."""
        is_usual = put.index is None and put.ttl == self._inner.default_ttl
        if put.value is None or is_usual:
            return self._put(put.key, None)
        return self._put(put.key, {"index": put.index, "ttl": put.ttl})

    def check_room(self, count: int, archived: int) -> None:
        """Refuse to adopt so many that some would be deleted, since the budget may be a slip."""
        if count and count + archived > self.size and (self.size or archived):
            raise OverwinterError(
                f"{count:,} items of {self._namespace} are over the budget, and its archive "
                f"holds {self.size:,}. None was moved. Give a larger `archive` or `budget`."
            )

    def take_in(self, keys: Sequence[str]) -> None:
        """Move items to the archive.

        Each is copied before it is deleted, so a crash loses nothing.
        """
        now = datetime.now(UTC).isoformat(timespec="microseconds")
        for start in range(0, len(keys), _AT_ONCE):
            part = keys[start : start + _AT_ONCE]
            found = self._inner.get([(n, key) for key in part for n in self._both()])
            copies, deletions, ttls = [], [], self._inner.ttls(self._namespace, part)
            for item, record in zip(found[::2], found[1::2], strict=True):
                if item:
                    put = self._as_put(item.key, item.value, record)
                    ttl = ttls.get(item.key, put.ttl)  # PostgreSQL has it in whole minutes
                    if not record and (ttl is None or abs(ttl - (put.ttl or 0)) >= 1):
                        put = put._replace(ttl=ttl)  # it was adopted, with one of its own
                    times = {"created_at": item.created_at.isoformat(), "evicted_at": now}
                    copy = {"index": put.index, "ttl": put.ttl, "value": item.value, **times}
                    copy["budget"] = self._budget
                    copies.append(self._put(item.key, copy if self.size else None, put.ttl))
                    deletions.append(PutOp(self._namespace, item.key, None))
            self._inner.batch(copies)
            self._inner.batch(deletions)

    def put_back(self, key: str) -> PutOp | None:
        """The put that restores an archived item, or None if the item is not evicted."""
        item, record = self._inner.get([(each, key) for each in self._both()])
        if item:
            return None
        if not record or "value" not in record.value:
            raise NotArchivedError(f"the archive of {self._namespace} has no item {key!r:.80}.")
        return self._as_put(key, record.value["value"], record)

    def items(self) -> list[Item]:
        """The archived items, latest first."""
        return [_as_item(record) for record in self._kept(self._inner.items(self._hidden))]

    def puts(self, under_budget: float = math.inf) -> list[PutOp]:
        """The puts that restore the items which a smaller budget evicted, latest first."""
        records = self._kept(self._inner.items(self._hidden))
        cut = [each for each in records if each.value.get("budget", 2**62) < under_budget]
        return [self._as_put(each.key, each.value["value"], each) for each in cut]

    def matches(self, filter: dict[str, Any] | None) -> list[Item]:
        """The archived items that pass a filter, as LangGraph applies it."""
        items, scratch = {item.key: item for item in self.items()}, InMemoryStore()
        scratch.batch([PutOp(self._namespace, key, item.value) for key, item in items.items()])
        return [items[each.key] for each in scratch.search((), filter=filter, limit=len(items))]

    def clear(self) -> None:
        """Delete all the namespace's items, held or archived."""
        for namespace in self._both():
            keys = list(self._inner.items(namespace))
            for start in range(0, len(keys), _AT_ONCE):
                self._inner.batch([PutOp(namespace, k, None) for k in keys[start:][:_AT_ONCE]])

    def survey(self) -> tuple[list[PutOp], set[str]]:
        """The items as they were put, oldest first, and the archived keys. It also tidies."""
        records, items = self._inner.items(self._hidden), self._inner.items(self._namespace)
        kept = {record.key for record in self._kept(records)} - items.keys()
        old = [key for key in records if key not in items and key not in kept]
        for start in range(0, len(old), _AT_ONCE):
            # Read again, since another process may have just evicted into one of them.
            again = self._inner.get([(self._hidden, key) for key in old[start : start + _AT_ONCE]])
            same = [each.key for each in again if each and each.value == records[each.key].value]
            self._inner.batch([self._put(key, None) for key in same])
        by_age = sorted(items.values(), key=lambda item: item.updated_at)
        return [self._as_put(i.key, i.value, records.get(i.key)) for i in by_age], kept

    def _kept(self, records: Mapping[str, Item]) -> list[Item]:
        found = [record for record in records.values() if "value" in record.value]
        found.sort(key=lambda record: (record.value["evicted_at"], record.key), reverse=True)
        return found if self.size == math.inf else found[: int(self.size)]

    def _both(self) -> tuple[Labels, Labels]:
        return self._namespace, self._hidden

    def _as_put(self, key: str, value: dict[str, Any], record: Item | None) -> PutOp:
        how = record.value if record else {"index": None, "ttl": self._inner.default_ttl}
        return PutOp(self._namespace, key, value, how["index"], how["ttl"])

    def _put(self, key: str, value: dict[str, Any] | None, ttl: float | None = None) -> PutOp:
        return PutOp(self._hidden, key, value, index=False, ttl=ttl)


def get_archived(inner: Inner, gets: Sequence[GetOp]) -> list[Item | None]:
    """Get items that were not found. Each is read again, as it may have just left the archive."""
    hidden = [get._replace(namespace=(HIDDEN, *get.namespace)) for get in gets]
    records, items = inner.batch(hidden), inner.batch(gets)
    archived = [_as_item(each) if each and "value" in each.value else None for each in records]
    return [item or old for item, old in zip(items, archived, strict=True)]


def _as_item(record: Item) -> Item:
    return Item(
        namespace=record.namespace[1:],
        key=record.key,
        value=record.value["value"],
        created_at=record.value["created_at"],
        updated_at=record.value["evicted_at"],
    )
